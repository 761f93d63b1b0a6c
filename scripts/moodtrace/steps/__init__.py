"""What the rules run: a folder for each file of rules, and a module for each step.

Planning imports every step, so a step imports slow libraries inside its `run`.
"""
