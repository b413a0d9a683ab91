"""The only way that state changes.

A service checks the right itself, so that no caller can forget to. Its change, its audit entry and
any job that it queues commit together. Bad input raises InputError, with the field as `option`.
"""
