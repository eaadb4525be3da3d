"""Playouts and Monte Carlo games on a GPU, with the same results as on the CPU."""

import numpy as np

from unriddle.compute.gpu import Gpu, open_gpu
from unriddle.compute.threads import Share
from unriddle.game2048.board import Board, opening
from unriddle.game2048.engines.jobs import OUTCOME_BYTES, Job, Outcomes
from unriddle.game2048.gpu import cuda_kernels as kernels
from unriddle.game2048.gpu.cuda_kernels import PARTS, GpuGames
from unriddle.game2048.players.monte_carlo import MonteCarlo
from unriddle.game2048.ranks import cells_of
from unriddle.game2048.runs.tournament import Match
from unriddle.native import Array2D
from unriddle.native.random import split

PLAYOUTS_A_LAUNCH = 2**26  # About a twentieth of a second's worth, at the speed that we design for.
THREADS_TO_FILL = 2**19  # A large card holds about half as many at once.
MOVES_A_DOWNLOAD = 8  # Between downloads, which tell whether any game goes on and let Ctrl-C act.
GAME_BYTES = 40 + 4 * (32 + 8 * PARTS)


def play_out(job: Job, share: Share) -> Outcomes:
    """A job's outcomes. It has one start."""
    gpu = open_gpu()
    gpu.require(job.each * OUTCOME_BYTES, f"a launch of {job.each:,} playouts")
    job = job._replace(starts=gpu.upload(job.starts), streams=gpu.upload(job.streams))
    outcomes = _empty_outcomes(gpu, job.each)
    _launch_playouts(gpu, job, outcomes)
    downloaded = Outcomes(*map(gpu.download, outcomes))
    share.advance(job.each)
    return downloaded


def games_at_once(player: MonteCarlo) -> int:
    return max(1, min(PLAYOUTS_A_LAUNCH // (4 * player.branches), 2**16))


def play_games(player: MonteCarlo, match: Match, indices: range, share: Share) -> Array2D[np.int64]:
    """The score, length and top tile of each game. All make their moves together."""
    gpu, count, branches = open_gpu(), len(indices), player.branches
    needed = count * (GAME_BYTES + 4 * branches * OUTCOME_BYTES)
    gpu.require(needed, f"playing {count:,} games with {branches:,} branches")
    games = _new_games(gpu, match.start, [split(match.seed, index) for index in indices])
    job = Job(4, games.afterstates, games.move_streams, 0, branches, 1, player.depth)
    outcomes = _empty_outcomes(gpu, 4 * count * branches)
    playing, last_rank = count, match.last_tile.bit_length() - 1
    for move in range(1, match.most_moves + 1):
        gpu.launch(kernels.try_move, 4 * count, games, last_rank)
        _launch_playouts(gpu, job, outcomes)
        gpu.launch(kernels.add_scores, 4 * count * PARTS, games, branches, outcomes.scores)
        gpu.launch(kernels.make_best_move, count, games)
        if move % MOVES_A_DOWNLOAD == 0:
            still_playing = int((gpu.download(games.lengths) == move).sum())
            share.advance(playing - still_playing)
            if not (playing := still_playing):
                break
    share.advance(playing)
    top_tiles = 1 << gpu.download(games.cells).max(axis=1).astype(np.int64)
    return np.stack([gpu.download(games.scores), gpu.download(games.lengths), top_tiles], axis=1)


def _new_games(gpu: Gpu, start: Board, streams: list[int]) -> GpuGames:
    count = len(streams)
    return GpuGames(
        cells=gpu.upload(np.array([cells_of(opening(start, s).board.rows) for s in streams])),
        streams=gpu.upload(np.array(streams, np.uint64)),
        scores=gpu.upload(np.zeros(count, np.int64)),
        lengths=gpu.upload(np.zeros(count, np.int64)),
        afterstates=gpu.empty((4 * count, 16), np.uint8),
        move_streams=gpu.empty(4 * count, np.uint64),
        gains=gpu.empty(4 * count, np.int64),
        subtotals=gpu.empty((4 * count, PARTS), np.int64),
    )


def _empty_outcomes(gpu: Gpu, playouts: int) -> Outcomes:
    return Outcomes(*(gpu.empty(playouts, np.int64) for _ in Outcomes._fields))


def _launch_playouts(gpu: Gpu, job: Job, outcomes: Outcomes) -> None:
    """Launch just enough threads to fill the card: many playouts each even out their loads."""
    starts = job.starts.shape[0]
    stride = min(job.each, max(1, THREADS_TO_FILL // starts))
    gpu.launch(kernels.playouts, starts * stride, job, stride, outcomes)
