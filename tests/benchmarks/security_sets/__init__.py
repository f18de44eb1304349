"""Inert skills for the security rules.

They are only ever scanned: their keys are generated and their hosts cannot exist.
"""
