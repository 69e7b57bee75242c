"""A board of Daleks."""

from astragal.games.daleks.board import DOCTOR, DaleksBoard, quadrant
from astragal.present.looks import Look, present
from astragal.present.plots import Piece, Plot

_PIECES = (Piece("doctor", "*", 75, fill="none"), Piece("dalek", "^", 50), Piece("debris", "x", 50, colour="#d55e00"))


@present.register(DaleksBoard)
class DaleksBoardLook(Look):
    value: DaleksBoard

    def picture(self) -> Plot:
        rows = []
        for turn, board in enumerate(self.value.play()):
            for piece, cells in zip(_PIECES, ({DOCTOR}, board.daleks, board.debris)):
                rows += [[str(turn), str(x), str(y), piece.name] for x, y in sorted(cells)]
        depth = max(int(x) for _, x, _, _ in rows)
        return Plot("board", ["turn", "x", "y", "piece"], rows, pieces=_PIECES, empty_cells=tuple(quadrant(depth)))
