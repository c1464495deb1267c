"""An MLP that judges tic-tac-toe positions."""
