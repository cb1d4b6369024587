"""The main loop of a worker process. It has few imports, to save memory."""

import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from itertools import count

from bot.runtime.tuning import trim_heap

HEADER_BYTES = 4  # The header holds the length of the reply that follows.
JOBS_PER_HEAP_TRIM = 50


def run_worker_job_loop(niceness: int) -> None:
    """Run pickled jobs from stdin until it closes, which happens however the bot's process ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        for job_count in count(1):
            function, arguments = pickle.load(requests)
            try:
                reply = pickle.dumps((function(*arguments), None))
            except Exception as error:
                error.add_note(traceback.format_exc())
                reply = pickle.dumps((None, error))
            replies.write(len(reply).to_bytes(HEADER_BYTES) + reply)
            replies.flush()
            if job_count % JOBS_PER_HEAP_TRIM == 0:
                trim_heap()
    os._exit(0)  # A normal exit would try again to flush stdout to a closed pipe.


if __name__ == "__main__":
    run_worker_job_loop(int(sys.argv[1]))
