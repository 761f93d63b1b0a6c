from moodtrace.cli import main

main()
