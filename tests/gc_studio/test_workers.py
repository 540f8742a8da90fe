"""Reader processes and executors."""

import multiprocessing
import os
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from commands import lines_of, run
from invoices import make_invoice

import gc_studio
from core.batch import readers, runner


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    make_invoice(folder / "1.pdf", 2, rows=3)
    (folder / "2.pdf").write_text("words")
    make_invoice(folder / "3.pdf", 2, rows=3, layout="nordlicht")
    shutil.copy(folder / "1.pdf", folder / "4.pdf")
    return folder


@pytest.fixture(scope="module")
def alone(templates, files):
    results = list(gc_studio.extract(templates, files, readers=0))
    assert [result.status for result in results][1::2] == ["failed", "duplicate"]
    return results


def test_readers_and_threads_give_the_same_results_in_the_same_order(templates, files, alone):
    before = set(multiprocessing.active_children())
    assert list(gc_studio.extract(templates, files, readers=2)) == alone
    assert set(multiprocessing.active_children()) <= before
    with ThreadPoolExecutor(3) as threads:
        assert list(gc_studio.extract(templates, files, executor=threads)) == alone


def test_a_dask_cluster_gives_the_same_results(templates, files, alone, tmp_path, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.chdir(tmp_path)
    gc_studio.export(alone, templates, "alone.jsonl")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=1, threads_per_worker=2, memory_limit=0, **options) as cluster:
        assert run("extract", templates, files, "-o", "cluster.jsonl", "--dask", cluster.scheduler_address) == 1

    def brief(path):  # another process may round the last digit of a confidence the other way
        return [line | {"values": [value["value"] for value in line["values"]]} for line in lines_of(path)]

    assert brief(tmp_path / "cluster.jsonl") == brief(tmp_path / "alone.jsonl")


def test_a_broken_executor_is_a_clear_error(template, files):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), os._exit, (1,)) as broken:
        results = gc_studio.extract(template, files, executor=broken)
        with pytest.raises(gc_studio.StudioError, match="workers stopped"):
            list(results)


def test_only_a_few_files_are_under_way_and_stopping_ends_the_rest(template, tmp_path, monkeypatch):
    class Counting(ThreadPoolExecutor):
        count = 0

        def submit(self, *job):
            self.count += 1
            return super().submit(*job)

    monkeypatch.setattr(runner, "_SENT_AHEAD", 2)
    with Counting(1) as threads:
        results = gc_studio.extract(template, [tmp_path / f"{n}.pdf" for n in range(50)], executor=threads)
        assert next(results).status == "failed"
        results.close()
    assert threads.count == 3


@pytest.mark.parametrize("mishap", ["time.sleep(1000)", "os._exit(9)"])
def test_a_file_that_hangs_or_kills_its_reader_fails_alone(template, files, tmp_path, monkeypatch, mishap):
    # Python runs this at the start of each reader. It stands for a library that chokes on one file.
    hook = f"lambda event, arguments: event == 'open' and str(arguments[0]).endswith('3.pdf') and {mishap}"
    (tmp_path / "sitecustomize.py").write_text(f"import os, sys, time\nsys.addaudithook({hook})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(readers, "SECONDS_A_PAGE", 3)
    bad, good = gc_studio.extract(template, [files / "3.pdf", files / "1.pdf"], readers=1)
    assert (bad.status, "stopped or took far too long" in bad.message, bool(good.values)) == ("failed", True, True)
