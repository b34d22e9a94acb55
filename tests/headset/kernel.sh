#!/bin/bash
# Run in a throw-away Debian root. Leaves in /out Debian's kernel, an initrd for it, and its
# modules with the two that Debian does not build: a camera fed from memory, and GPIO lines.
set -euo pipefail
mkdir -p /out /build/gpio
cd /build

apt-get update -qq
version=$(basename /lib/modules/*)
apt-get download "linux-image-$version"
dpkg-deb -x linux-image-*.deb kernel
cp "kernel/boot/vmlinuz-$version" /out/vmlinuz
modules=/build/kernel/lib/modules/$version
rm -r "$modules"/kernel/drivers/{gpu,infiniband,net/ethernet,scsi,staging}

tar -xf /usr/src/linux-source-6.1.tar.xz --wildcards --transform 's,.*/,gpio/,' \
    '*/drivers/gpio/gpio-sim.c' '*/drivers/gpio/gpiolib.h' '*/kernel/irq/irq_sim.c'
# irq_sim was written to be built in, and calls a function that modules cannot.
sed -i 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' gpio/irq_sim.c
printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n' >>gpio/irq_sim.c
echo 'obj-m := gpio-sim.o irq_sim.o' >gpio/Kbuild
tar -xf /usr/src/v4l2loopback.tar.*
for folder in gpio modules/v4l2loopback; do
    make -C "/lib/modules/$version/build" M="/build/$folder" modules
    install -D -t "$modules/extra" "$folder"/*.ko
done
depmod -b kernel "$version"
mv kernel/lib/modules /out/modules

mkdir -p initrd/{dev,new,modules}
mkdir -p kernel/lib && ln -s /out/modules kernel/lib/modules
cp /bin/busybox initrd/
echo $'#!/busybox sh\n/busybox mount -t devtmpfs dev /dev' >initrd/init
modprobe -d kernel -S "$version" --show-depends -a virtio_pci virtio_blk crc32c_generic ext4 |
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }' | while read -r module; do
    cp "$module" initrd/modules/
    echo "/busybox insmod /modules/${module##*/}" >>initrd/init
done
echo $'/busybox mount -o ro -t ext4 /dev/vda /new\nexec /busybox switch_root /new /sbin/init' >>initrd/init
chmod +x initrd/init
(cd initrd && find . | cpio -o -H newc) >/out/initrd
