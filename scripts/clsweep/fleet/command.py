"""`clsweep fleet`: choose the nodes, run a job on each, and print the table."""

import os
import sys

from ..cli import UserError, write_stdout
from ..layout.render import render
from ..text import counted
from . import check_options, job, slurm
from .folder import UNAVAILABLE, Folder, Job
from .follow import Follower, say
from .health_table import health_table
from .options import Options, parse, rerun_command
from .outcome import judge
from .overview import overview


def main() -> int:
    options = parse(sys.argv[1:])
    if options.gather:
        return _print_table(Folder(options.gather), options)

    if options.cluster:
        slurm.use_cluster(options.cluster)
    folder = Folder(options.out)
    binary = job.find_binary()
    if options.check:
        job.try_options(binary, options.run, options.command)
    if options.health:
        _advise_on_check(options, folder)
    script = job.script(binary, folder, options.run, options.command)
    if options.dry_run:
        write_stdout(job.preview(script, options, folder, _nodes_to_preview(options)))
        return 0

    interrupt = _run_jobs(options, folder, script)
    status = _print_table(folder, options)
    return 128 + interrupt if interrupt else status


def _advise_on_check(options: Options, folder: Folder) -> None:
    check_options.refuse_own_results(options.run, [folder.path])
    limits = [
        os.environ.get("SBATCH_TIMELIMIT"),
        options.time,
        *check_options.values(options.sbatch, "--time"),
    ]
    if doubt := check_options.doubt_about_time(options.run, next(filter(None, reversed(limits)), "")):
        say(f"warning: {doubt}")
    if not options.exclusive:
        say(
            "warning: a check wants its node to itself; with --no-exclusive it and other jobs slow each other"
        )


def _nodes_to_preview(options: Options) -> list[slurm.Node]:
    try:
        nodes = slurm.find_nodes(options.partition, options.nodes)
    except slurm.SlurmError as error:
        say(f"the nodes are not checked: {error}")
        return [slurm.Node("NODE", "", "")]
    for node in nodes:
        if node.obstacle:
            say(f"{node.name} would be left out: {node.obstacle}")
    return [node for node in nodes if not node.obstacle]


def _run_jobs(options: Options, folder: Folder, script: str) -> int:
    """Returns the signal that interrupted them, or 0."""
    jobs = []
    nodes = {node.name: node for node in slurm.find_nodes(options.partition, options.nodes)}
    for node in nodes.values():
        jobs.append(Job(node.name, options.run, rerun_command(options, node.name), command=options.command))
        if node.obstacle:
            jobs[-1].state, jobs[-1].reason = UNAVAILABLE, node.obstacle
    if options.health:
        check_options.refuse_own_results(options.run, list(map(folder.result, nodes)))
    folder.prepare(jobs)
    available = [each for each in jobs if each.state != UNAVAILABLE]
    if not available:
        return 0

    say(f"submitting {counted(len(available), 'job')}; results go to {folder.path}")
    queue = slurm.Queue()
    follower = Follower(queue, folder, available)

    def submit(each: Job) -> str:
        return queue.submit(
            job.sbatch_options(options, folder, each.node, nodes[each.node].partition), script
        )

    follower.run(submit, options.wait)
    return follower.interrupt


def _print_table(folder: Folder, options: Options) -> int:
    jobs = folder.jobs()
    if not jobs:
        raise UserError(f"{folder.path}: holds no fleet; name a folder that `clsweep fleet` filled")
    checks, runs = ([each.node for each in jobs if each.is_check == wanted] for wanted in (True, False))
    if checks and runs:
        raise UserError(
            f"{folder.path}: holds both checks ({checks[0]}) and runs ({runs[0]}); "
            "move one kind to another folder"
        )
    if runs and options.health:
        raise UserError(f"{folder.path}: holds a fleet of runs, which have no verdicts; leave out --health")
    outcomes = [judge(each, folder) for each in jobs]
    if checks:
        table, flagged = health_table(outcomes, options.threshold, options.format == "csv")
    else:
        table, flagged = overview(outcomes, options.threshold)
    write_stdout(render([table], options.format))
    for node in (outcome.job.node for outcome in flagged):
        if folder.superseded_by_less(node):
            say(f"the earlier, finished {jobs[0].command} of {node} is in {folder.previous(node)}")
    if flagged:
        say(f"to rerun {flagged[0].job.node} alone: {flagged[0].job.rerun}")
    return 1 if flagged else 0
