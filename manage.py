#!/usr/bin/env python
"""Django's command line. `test` goes to pytest, whose tests Django's own runner would not find."""

import os
import sys


def main() -> None:
    if sys.argv[1:2] == ["test"]:
        import pytest

        sys.exit(pytest.main(sys.argv[2:]))

    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fairchair.site.settings")
    execute_from_command_line(sys.argv)


if __name__ == "__main__":
    main()
