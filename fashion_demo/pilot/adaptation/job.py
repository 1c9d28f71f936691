"""Adapting in the background, for the button on the page."""

import logging
import threading

from fashion_demo.errors import FashionDemoError
from fashion_demo.pilot.adaptation.learning import adapt
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.pilot.adaptation.trials import Trial


class Job:
    def __init__(self, adaptations: Adaptations) -> None:
        self.adaptations = adaptations
        self.refused: list[Trial] = []  # the last run's, if it gave no better model
        self.problem: str | None = None
        self._running = threading.Lock()

    @property
    def running(self) -> bool:
        return self._running.locked()

    def start(self) -> None:
        if self._running.acquire(blocking=False):
            self.refused, self.problem = [], None
            threading.Thread(target=self._run, name="adapting", daemon=True).start()

    def _run(self) -> None:
        try:
            trials, saved = adapt(self.adaptations)
            self.refused = [] if saved else trials
        except FashionDemoError as error:
            self.problem = str(error)
        except Exception:  # or the page would show nothing of it
            logging.getLogger(__name__).exception("Adapting failed.")
            self.problem = "Adapting failed, and nothing was changed. The server's log has the cause."
        finally:
            self._running.release()
