"""What two versions of a text share at their ends, found at the speed of comparing memory."""


def shared_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """The lengths of the common start, and of the common end of what is left."""
    view, shortest = memoryview(new), min(len(old), len(new))
    head, most = 0, shortest
    while head < most:
        middle = (head + most + 1) // 2
        head, most = (middle, most) if old.startswith(view[head:middle], head) else (head, middle - 1)
    tail, most = 0, shortest - head
    while tail < most:
        middle = (tail + most + 1) // 2
        is_shared = old.endswith(view[len(new) - middle : len(new) - tail], 0, len(old) - tail)
        tail, most = (middle, most) if is_shared else (tail, middle - 1)
    return head, tail


def shared_lines(old: bytes, new: bytes, margin: int) -> tuple[int, int]:
    """The same in whole lines, less `margin` lines on the inner side of each."""
    head, tail = shared_ends(old, new)
    end = len(old) - tail
    head += 1
    for _ in range(margin + 1):
        head = old.rfind(b"\n", 0, max(0, head - 1)) + 1
        end = old.find(b"\n", end) + 1 or len(old)
    return head, len(old) - end
