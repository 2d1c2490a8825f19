"""The list of views."""

from game.ui.views.chess.view import ChessView
from game.ui.views.maze.view import MazeView
from game.ui.views.mdp.view import MdpView
from game.ui.views.physical.ball import BallView
from game.ui.views.physical.cart_pole import CartPoleView
from game.ui.views.physical.helicopter import HelicopterView
from game.ui.views.traffic.view import TrafficView
from game.ui.views.view import View

VIEWS: dict[str, type[View]] = {
    "maze": MazeView,
    "mdp": MdpView,
    "gambler": MdpView,
    "blackjack": MdpView,
    "chess": ChessView,
    "traffic-lights": TrafficView,
    "cart-pole": CartPoleView,
    "ball": BallView,
    "helicopter": HelicopterView,
}
