"""A Bluetooth speaker, which keeps the SBC frames that reach it."""

import base64

from bumble import a2dp, avdtp

from .radio import device_on

SBC = a2dp.SbcMediaCodecInformation
# Mono at a low bit rate, since every packet costs an emulated processor dearly.
ACCEPTS = avdtp.MediaCodecCapabilities(
    media_type=avdtp.MediaType.AUDIO,
    media_codec_type=a2dp.CodecType.SBC,
    media_codec_information=SBC(
        sampling_frequency=SBC.SamplingFrequency.SF_44100,
        channel_mode=SBC.ChannelMode.MONO,
        block_length=SBC.BlockLength.BL_16,
        subbands=SBC.Subbands.S_8,
        allocation_method=SBC.AllocationMethod.LOUDNESS,
        minimum_bitpool_value=2,
        maximum_bitpool_value=15,
    ),
)
RECORD = 0x10001


class Speaker:
    @classmethod
    async def create(cls):
        device = await device_on(
            "unix:/run/btvirt/bt-server-bredrle",
            name="Neck speaker",
            class_of_device=0x240414,
            classic_enabled=True,
            le_enabled=False,
            discoverable=False,
            keystore="JsonKeyStore:/var/lib/rig/keys.json",
        )
        device.sdp_service_records = {RECORD: a2dp.make_audio_sink_service_sdp_records(RECORD)}
        await device.power_on()
        return cls(device)

    def __init__(self, device):
        self.device = device
        self.frames = bytearray()
        avdtp.Listener.for_device(device).on("connection", self._serve)

    def _serve(self, protocol):
        # The first byte of a packet counts its frames.
        sink = protocol.add_sink(ACCEPTS)
        sink.on("rtp_packet", lambda packet: self.frames.extend(packet.payload[1:]))

    async def address(self):
        return self.device.public_address.to_string(with_type_qualifier=False)

    async def pairing_mode(self, on):
        await self.device.set_discoverable(on)

    async def switch(self, on):
        await self.device.set_connectable(on)
        if not on:
            for connection in list(self.device.connections.values()):
                await connection.disconnect()

    async def take_sound(self):
        taken, self.frames = self.frames, bytearray()
        return base64.b64encode(taken).decode()
