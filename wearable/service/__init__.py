"""The headset service: the pipeline on devices, on one asyncio loop."""
