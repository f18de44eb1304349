"""Trigger evals: does a skill fire for the right prompts, and only those?"""
