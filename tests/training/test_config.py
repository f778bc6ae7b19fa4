import pytest

from gym18xx import InputError
from gym18xx.training.config import TrainingConfig
from gym18xx.training.config_files import read_config, shipped_configs
from gym18xx.training.preparing import check_agents

CLEAN = 'title = "1830"\nvariants = ["bonds"]\n[ppo]\nsteps = 10\nopponents = ["greedy"]\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "run.toml").write_bytes(text.encode(encoding))
    return read_config(tmp_path / "run.toml", TrainingConfig)


@pytest.mark.parametrize("name", shipped_configs())
def test_a_shipped_config_reads_by_name(name):
    config = read_config(name, TrainingConfig)
    check_agents(config)
    assert (config.ppo or config.imitation or config.league).steps > 0


def test_quick_is_four_player_1830_with_bonds_and_scratch_has_no_teacher():
    settings = read_config("quick", TrainingConfig).settings
    assert (settings.title, settings.players, settings.variants) == ("1830", 4, ("bonds",))
    assert read_config("scratch", TrainingConfig).imitation is None


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "utf-8"),
        (CLEAN.upper(), "utf-8"),
        (CLEAN.replace('"1830"', "1830").replace('["bonds"]', '"bonds"'), "utf-8"),
    ],
)
def test_a_config_reads_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, CLEAN)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_a_config_that_is_not_utf8_is_refused_with_the_cure(tmp_path, encoding):
    with pytest.raises(InputError, match="ave it as UTF-8"):
        read(tmp_path, "# Zoë\n" + CLEAN, encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("player = 4\n" + CLEAN, r"Unknown key 'player'\. Did you mean 'players'\?.*variants"),
        (CLEAN + "gama = 1", r"Unknown key 'ppo\.gama'\. Did you mean 'gamma'\?.*rollout"),
        (CLEAN + "[network]\nsize = 1", r"Unknown key 'network\.size'.*width"),
        (CLEAN + "gamma = 2", r"'ppo\.gamma' is 2\..*less than or equal to 1"),
        (CLEAN + "entropy = nan", r"'ppo\.entropy' is nan"),
        (CLEAN + "rollout = 1_000_000_000", r"over 16 GB\. Lower"),
        (CLEAN + "games = 3\nrollout = 11\nbatch_size = 32", "last batch of one step"),
        (CLEAN + "STEPS = 3", "'steps' twice"),
        (CLEAN.replace("greedy", "gready"), r"Unknown agent 'gready'.*greedy"),
        (CLEAN.replace("greedy", "search"), "'search' is not a network"),
        (CLEAN.replace("greedy", "mine:Bot"), "Cannot import 'mine' for the agent 'mine:Bot'"),
        (CLEAN.replace('"1830"', '"1835"').replace('"bonds"', ""), "'greedy' does not play 1835"),
        ("also = [{players = 9}]\n" + CLEAN, "from 2 to 6, not 9"),
        ("also = [{players = 3, variant = 1}]\n" + CLEAN, "Did you mean 'variants'"),
        (CLEAN.replace("bonds", "bond"), r"Unknown variant 'bond'.*bonds"),
        (CLEAN.replace("1830", "1829"), r"Unknown title '1829'.*1830"),
        ("players = 7\n" + CLEAN, "from 2 to 6, not 7"),
        ("format = 2\n" + CLEAN, "format 2, newer than 1"),
        ("[ppo]", "'ppo.steps' is needed"),
        ("", "trains nothing"),
        ("title = ", "not valid TOML"),
        ("#" * 200_000, "larger than the limit"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_config_is_refused_with_the_cause_and_the_cure(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        check_agents(read(tmp_path, text))


def test_a_path_in_a_teachers_settings_keeps_its_case_and_one_table_is_a_list(tmp_path):
    text = 'also = { players = 3 }\n[imitation]\nsteps = 1\nteacher = "search[network=Runs/A]"'
    config = read(tmp_path, text)
    assert config.imitation.teacher == "search[network=Runs/A]"
    assert [setup.players for setup in config.setups] == [4, 3]


def test_an_unknown_config_lists_the_shipped_ones():
    with pytest.raises(InputError, match=r"no config 'quik'.*quick"):
        read_config("quik", TrainingConfig)


@pytest.mark.parametrize(
    ("text", "kind", "version"),
    [
        ("", "entity", 1),
        ("version = 0\n", "shared", 0),
        ('network.kind = "shared"\n', "shared", 0),
        ('version = 1\nnetwork.kind = "residual"\n', "residual", 1),
    ],
)
def test_the_network_and_the_encoding_each_imply_the_other(tmp_path, text, kind, version):
    network = read(tmp_path, text + CLEAN).with_network(None).architecture
    assert (network.kind, network.version, network.depth) == (kind, version, 1 + (kind != "entity"))
