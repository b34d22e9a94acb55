from wearable.cli import main

main()
