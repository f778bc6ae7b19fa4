from gym18xx.envs.engine.errors import IllegalMoveError, InputError, RecordError
from gym18xx.envs.game import Game, load_record, replay
from gym18xx.envs.move import Move
