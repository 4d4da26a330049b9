"""Which interactions are let in: each only once, and not too many from one user."""

import time
from collections import OrderedDict, deque

WINDOW_SECONDS = 10
REMEMBERED = 4096


class Recent:
    """Discord may deliver an interaction twice. The journal catches writes, and this the rest."""

    def __init__(self) -> None:
        self._ids: OrderedDict[int, None] = OrderedDict()

    def is_new(self, interaction_id: int) -> bool:
        if interaction_id in self._ids:
            return False
        self._ids[interaction_id] = None
        if len(self._ids) > REMEMBERED:
            self._ids.popitem(last=False)
        return True


class RateLimit:
    def __init__(self, most: int) -> None:
        self.most = most
        self._times: OrderedDict[int, deque[float]] = OrderedDict()  # the longest idle user first

    def allows(self, user_id: int) -> bool:
        if not self.most:
            return True
        now = time.monotonic()
        while self._times and next(iter(self._times.values()))[-1] < now - WINDOW_SECONDS:
            self._times.popitem(last=False)
        times = self._times.setdefault(user_id, deque(maxlen=self.most))
        if len(times) == self.most and times[0] >= now - WINDOW_SECONDS:
            return False
        times.append(now)
        self._times.move_to_end(user_id)
        return True


class Lateness:
    """How long interactions took to arrive, whatever the host's clock says: the quickest of late is taken as prompt."""

    def __init__(self) -> None:
        self._ages: deque[float] = deque(maxlen=256)

    def of(self, created: float) -> float:
        age = time.time() - created
        late = max(0.0, age - min(self._ages, default=0.0))
        self._ages.append(age)
        return late
