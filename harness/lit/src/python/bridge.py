"""Has the installed lit evaluate its configuration, exports the tests, then executes tests on request.

Arguments: lit's script (or an empty string), then lit's own arguments. Standard input is a socket that carries one
JSON value per line: first the export, then requests and their responses. The process exits when the socket closes,
so that the configuration's `atexit` handlers run after the tests.
"""
import copy
import importlib.util
import json
import os
import resource
import runpy
import select
import shutil
import signal
import socket
import sys
import tempfile
import time

script = sys.argv[1]
sys.argv = [script or "lit"] + sys.argv[2:]
if sys.path[0] == "":
    del sys.path[0]
# A build's llvm-lit sets the module path and maps source directories to build directories.
launcher = runpy.run_path(script, run_name="launcher") if script else {}

try:
    import lit.discovery
    import lit.formats
    import lit.main
    import lit.Test
    import lit.TestRunner
    import lit.worker
except ImportError:
    sys.exit(69)

FileBasedTest, ShTest = lit.formats.FileBasedTest, lit.formats.ShTest
find_tests_for_inputs = lit.discovery.find_tests_for_inputs
get_tests_in_directory = FileBasedTest.getTestsInDirectory
get_tests_for_path = getattr(FileBasedTest, "getTestsForPath", None)
# The native shell follows these releases of lit. With any other, lit executes the tests that could differ.
IS_KNOWN_RELEASE = lit.__versioninfo__[0] >= 22


class Channel:
    """A socket that carries lines of JSON."""

    def __init__(self, connection):
        self.connection, self.pending = connection, bytearray()

    def fileno(self):
        return self.connection.fileno()

    def send(self, value):
        self.connection.sendall(json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n")

    def receive(self):
        """Reads once, and returns the values that are now complete, or None if the peer has closed the socket."""
        data = self.connection.recv(1 << 20)
        self.pending += data
        if b"\n" not in data:
            return [] if data else None
        *lines, self.pending = self.pending.split(b"\n")
        return [json.loads(line) for line in lines]


class DirectoryTests:
    """The tests of one directory, in place of a `Test` object for each."""

    def __init__(self, suite, path_in_suite, config, names):
        self.suite, self.path_in_suite, self.config, self.names = suite, path_in_suite, config, names


class DiscoveryOs:
    """Replaces `os` in `lit.discovery`, which lists a directory only to call `stat` on each entry."""

    def __getattr__(self, name):
        return getattr(os, name)

    def listdir(self, path):
        return [entry.name for entry in os.scandir(path) if entry.is_dir()]


def list_directory_tests(self, suite, path_in_suite, lit_config, config):
    is_standard = (
        config.test_format is self
        and getattr(self.getTestsInDirectory, "__func__", None) is list_directory_tests
        and getattr(self.getTestsForPath, "__func__", None) is get_tests_for_path
        and not callable(config.parallelism_group)
    )
    if not is_standard:
        return get_tests_in_directory(self, suite, path_in_suite, lit_config, config)
    suffixes = tuple(config.suffixes)
    files = (entry.name for entry in os.scandir(suite.getSourcePath(path_in_suite)) if not entry.is_dir())
    names = [name for name in files if name.endswith(suffixes) and name[0] != "." and name not in config.excludes]
    return [DirectoryTests(suite, path_in_suite, config, names)] if names else []


def list_runner_functions():
    """What a configuration could replace to change how a ShTest runs."""
    owners = (lit.TestRunner, ShTest, lit.Test.Test)
    return [value for owner in owners for value in vars(owner).values() if callable(value)]


def read_process_settings():
    umask = os.umask(0)
    os.umask(umask)
    resources = {value for name, value in vars(resource).items() if name.startswith("RLIMIT_")}
    return umask, {(number, *(limit % 2**64 for limit in resource.getrlimit(number))) for number in resources}


def is_standard_test(test):
    if isinstance(test, DirectoryTests):
        return True
    return type(test) is lit.Test.Test and vars(test) == vars(lit.Test.Test(test.suite, test.path_in_suite, test.config))


def describe_config(config, lit_config):
    test_format = config.test_format
    substitutions = list(getattr(test_format, "extra_substitutions", [])) + list(config.substitutions)
    is_native = (
        getattr(getattr(test_format, "execute", None), "__func__", None) is ShTest.execute
        and not test_format.execute_external
        and all(isinstance(pattern, str) and hasattr(value, "replace") for pattern, value in substitutions)
        and all(isinstance(value, str) for value in config.environment.values())
        and "PATH" in config.environment
        and getattr(config, "recursiveExpansionLimit", None) != 0
        and not getattr(lit_config, "per_test_coverage", False)
        and not getattr(lit_config, "update_tests", False)
    )
    return {
        "is_native": is_native,
        "features": sorted(name for name in config.available_features if isinstance(name, str)),
        # Only a `SubstituteCaptures` value is a template; a string is literal text.
        "substitutions": [[str(pattern), str(value), not isinstance(value, str)] for pattern, value in substitutions],
        "environment": {name: str(value) for name, value in config.environment.items()},
        "timeout": getattr(config, "maxIndividualTestTime", None) or lit_config.maxIndividualTestTime or None,
        "retries": getattr(config, "test_retry_attempts", None),
        "unsupported": bool(config.unsupported),
        "pipefail": bool(config.pipefail),
        "preamble": list(getattr(test_format, "preamble_commands", [])),
        "expansion_limit": getattr(config, "recursiveExpansionLimit", None),
        "limit_to_features": sorted(config.limit_to_features),
    }


def describe_tests(entries, lit_config, is_runner_unchanged):
    suite_indices, config_indices, suites, configs, groups = {}, {}, [], [], []

    def index_config(config):
        if id(config) not in config_indices:
            config_indices[id(config)] = len(configs)
            configs.append(describe_config(config, lit_config))
        return config_indices[id(config)]

    for entry in entries:
        suite = entry.suite
        if id(suite) not in suite_indices:
            suite_indices[id(suite)] = len(suites)
            roots = {"source_root": suite.source_root, "exec_root": suite.exec_root}
            suites.append({"name": suite.config.name, "config_index": index_config(suite.config), **roots})
        group = entry.config.parallelism_group
        group = group(entry) if callable(group) else group
        limit = lit_config.parallelism_groups.get(group)
        is_directory = isinstance(entry, DirectoryTests)
        groups.append({
            "directory": "/".join(entry.path_in_suite) if is_directory else "",
            "names": entry.names if is_directory else ["/".join(entry.path_in_suite)],
            "settings": {
                "suite_index": suite_indices[id(suite)],
                "config_index": index_config(entry.config),
                "is_native": is_runner_unchanged and is_standard_test(entry),
                "is_gtest_shard": bool(getattr(entry, "gtest_json_file", None)),
                "parallelism_group": None if limit is None else {"name": repr(group), "limit": limit},
            },
        })
    return {"suites": suites, "configs": configs, "groups": groups}


def describe_result(name, result):
    metrics = sorted(result.metrics.items())
    return {
        "name": name,
        "code": {"name": result.code.name, "label": result.code.label, "is_failure": bool(result.code.isFailure)},
        "output": result.output.decode(errors="replace") if isinstance(result.output, bytes) else str(result.output),
        "elapsed": result.elapsed,
        "attempts": [getattr(result, "attempts", 1), getattr(result, "max_allowed_attempts", None) or 1],
        "updates": [str(update) for update in getattr(result, "test_updater_outputs", []) if update],
        "metrics": [{"name": key, "text": value.format(), "value": value.todata()} for key, value in metrics],
        "micro_results": [describe_result(key, micro) for key, micro in sorted(result.microResults.items())],
    }


def execute_request(entry, request, lit_config):
    if isinstance(entry, DirectoryTests):
        entry = lit.Test.Test(entry.suite, entry.path_in_suite + (request["file_name"],), entry.config)
    # A format may modify its test and configuration, since lit gives each execution a copy.
    test = copy.deepcopy(entry)
    if request["xfail"]:
        test.xfails.append("*")
    if request["unsupported"]:
        test.config.available_features.add("lit-unsupported-marker")
        test.unsupported.append("lit-unsupported-marker")
    for name in ("xfail_not", "unsupported_not", "exclude_xfail"):
        setattr(test, name, request[name] or getattr(test, name, False))
    if getattr(test.config, "test_retry_attempts", None) is None and not test.allowed_retries:
        test.allowed_retries = request["retries"]
    test.setResult(lit.worker._execute(test, lit_config))
    response = describe_result("", test.result)
    if getattr(test, "gtest_json_file", None):
        subtests, _ = lit.formats.GoogleTest.post_process_shard_results([test], [])
        response["subtests"] = [describe_result("/".join(sub.path_in_suite), sub.result) for sub in subtests]
    return response


class Worker(Channel):
    """A forked process that executes one test at a time, in its own process group."""

    def __init__(self, entries, lit_config, inherited_channels):
        ours, theirs = socket.socketpair()
        sys.stdout.flush()
        sys.stderr.flush()
        self.process_id, self.request, self.deadline = os.fork(), None, None
        if self.process_id == 0:
            try:
                os.setpgid(0, 0)
                for connection in [ours] + [channel.connection for channel in inherited_channels]:
                    connection.close()
                lit.worker.initialize(lit_config, {})
                channel = Channel(theirs)
                for requests in iter(channel.receive, None):
                    for request in requests:
                        response = execute_request(entries[request["group_index"]], request, lit_config)
                        sys.stdout.flush()
                        channel.send(response)
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(1)
        theirs.close()
        super().__init__(ours)

    def kill(self):
        for send_signal in (os.killpg, os.kill):
            try:
                send_signal(self.process_id, signal.SIGKILL)
            except OSError:
                pass
        os.waitpid(self.process_id, 0)
        self.connection.close()


def serve_requests(client, entries, lit_config):
    workers = []
    try:
        while True:
            busy = [worker for worker in workers if worker.request]
            deadlines = [max(0, worker.deadline - time.monotonic()) for worker in busy if worker.deadline]
            ready, _, _ = select.select([client] + busy, [], [], min(deadlines + [3600]))
            for worker in busy:
                responses = worker.receive() if worker in ready else []
                is_timed_out = worker.deadline and time.monotonic() > worker.deadline
                if not responses and (responses is None or is_timed_out):
                    worker.kill()
                    workers.remove(worker)
                    if is_timed_out:
                        result = lit.Test.Result(lit.Test.TIMEOUT, "Reached timeout of %g seconds" % worker.request["timeout"])
                    else:
                        result = lit.Test.Result(lit.Test.UNRESOLVED, "The Python process that executed the test exited")
                    responses = [describe_result("", result)]
                if responses:
                    client.send([worker.request["id"], responses[0]])
                    worker.request = None
            requests = client.receive() if client in ready else []
            if requests is None:
                return
            for request in requests:
                worker = next((worker for worker in workers if not worker.request), None)
                if worker is None:
                    worker = Worker(entries, lit_config, [client] + workers)
                    workers.append(worker)
                # The extra second lets lit report its own timeout, with the test's output.
                worker.request, worker.deadline = request, request["timeout"] and time.monotonic() + request["timeout"] + 1
                worker.send(request)
    except ConnectionError:
        pass
    finally:
        for worker in workers:
            worker.kill()


def export_and_serve(lit_config, *arguments, **keywords):
    os.environ.update(hidden_variables)
    runner_functions, (old_umask, old_limits) = list_runner_functions(), read_process_settings()
    entries = find_tests_for_inputs(lit_config, *arguments, **keywords)
    umask, limits = read_process_settings()
    # The client handles Ctrl-C, and then closes the socket.
    signal.signal(signal.SIGINT, lambda *_: None)
    temp_directory = None if "LIT_PRESERVES_TMP" in os.environ else tempfile.mkdtemp(prefix="lit-tmp-")
    try:
        if temp_directory:
            for environment in [os.environ] + [entry.config.environment for entry in entries]:
                environment.update(dict.fromkeys(["TMP", "TMPDIR", "TEMP", "TEMPDIR"], temp_directory))
        export = describe_tests(entries, lit_config, list_runner_functions() == runner_functions)
        export["installation"] = {
            "python": sys.executable,
            "package_directory": os.path.dirname(os.path.abspath(lit.__file__)),
            "is_known_release": IS_KNOWN_RELEASE,
            "no_execute": bool(lit_config.noExecute),
            "umask": None if umask == old_umask else umask,
            "resource_limits": sorted(limits - old_limits),
        }
        sys.stdout.flush()
        client.send(export)
        del export
        serve_requests(client, entries, lit_config)
    finally:
        if temp_directory:
            shutil.rmtree(temp_directory, ignore_errors=True)
    if lit_config.numWarnings:
        sys.stderr.write("\n%d warning(s) in tests\n" % lit_config.numWarnings)
    sys.exit(0)


client = Channel(socket.socket(fileno=os.dup(0)))
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
# The client has already applied these options.
hidden_variables = {name: os.environ.pop(name) for name in ["LIT_OPTS"] if name in os.environ}
# lit needs psutil to enforce a timeout. Without it, `serve_requests` does.
if not importlib.util.find_spec("psutil"):
    sys.argv = [argument for argument in sys.argv if not argument.startswith("--timeout=") or argument == "--timeout=0"]
if IS_KNOWN_RELEASE:
    FileBasedTest.getTestsInDirectory = list_directory_tests
    lit.discovery.os = DiscoveryOs()
lit.discovery.find_tests_for_inputs = export_and_serve
lit.main.main(launcher.get("builtin_parameters", {}))
