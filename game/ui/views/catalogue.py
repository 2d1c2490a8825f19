"""The list of views. Each is imported when it is first shown, so that the window opens sooner."""

from game.ui.views.view import View


def view_of(world: str) -> type[View]:
    match world:
        case "maze":
            from game.ui.views.maze.view import MazeView

            return MazeView
        case "chess":
            from game.ui.views.chess.view import ChessView

            return ChessView
        case "traffic-lights":
            from game.ui.views.traffic.view import TrafficView

            return TrafficView
        case "cart-pole":
            from game.ui.views.physical.cart_pole import CartPoleView

            return CartPoleView
        case "ball":
            from game.ui.views.physical.ball import BallView

            return BallView
        case "helicopter":
            from game.ui.views.physical.helicopter import HelicopterView

            return HelicopterView
        case _:  # any finite world
            from game.ui.views.mdp.view import MdpView

            return MdpView
