"""The subcommands of `wearable lab`, one to a module."""
