"""Start Python programs as forks of a process that has loaded the libraries already.

That saves two thirds of a start. None of fairchair is loaded beforehand, so each program still
imports its own modules in its own order, and reads its settings from its own environment.
"""

import gc
import multiprocessing
import os
import runpy
import sys
from multiprocessing.reduction import DupFd

IS_POSSIBLE = sys.platform == "linux"
# Only such as read no Django setting while they load. Not SciPy, as the time that a first ranking
# takes to load it helps a test to kill that ranking in the middle.
LIBRARIES = [
    "celery.apps.worker",
    "celery.bin.celery",
    "chardet",
    "django.contrib.admin",
    "django.core.management.commands.migrate",
    "django.test",
    "fido2.server",
    "kombu.transport.redis",
    "lark",
    "markdown_it",
    "nameparser",
    "numpy",
    "platformdirs",
    "psycopg",
    "pypdf",
    "requests",
    "waitress",
    "xlsxwriter",
    "yaml",
]


class Fork:
    """Runs `python ARGUMENTS`, and offers the part of `subprocess.Popen` that the tests use."""

    def __init__(self, arguments, *, env, cwd, stderr):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(LIBRARIES)
        reading, writing = os.pipe()
        outputs = _Inherited(writing), _Inherited(stderr.fileno())
        self._process = context.Process(target=_run, args=[arguments, env, str(cwd), outputs])
        self._process.start()
        os.close(writing)
        self.pid, self.stdout = self._process.pid, os.fdopen(reading)

    def kill(self):
        if self._process.is_alive():
            self._process.kill()

    def wait(self):
        self._process.join()
        return self._process.exitcode


class _Inherited:
    """A file descriptor, which is handed to the fork as it starts."""

    def __init__(self, descriptor):
        self._descriptor = descriptor

    def __reduce__(self):
        handle = DupFd(self._descriptor)
        return type(handle).detach, (handle,)


def _run(arguments, environment, folder, outputs):
    from django.conf import settings

    assert not settings.configured, "one of the LIBRARIES has read the tests' own settings"
    gc.freeze()  # or the collector would go through the libraries, and so copy their memory
    for standard, descriptor in enumerate(outputs, start=1):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    match arguments:
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            sys.argv = ["-c", *rest]
            exec(code, {"__name__": "__main__"})
        case [script, *_]:
            sys.argv = arguments
            runpy.run_path(script, run_name="__main__")
