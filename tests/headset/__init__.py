"""The virtual headset: `./run test-headset`. See docs/virtual-headset.md."""
