import json

import pytest

from app.keyfile import read_key_file
from app.spreadsheet import MAX_BYTES
from simulation.errors import InputError
from simulation.games.contract import Input
from tests.support.server import hexlab
from tests.support.strategies import KEYS

EDGES = [Input(1, "fire", 1), Input(3, "thrust", 1), Input(1000, "fire", 0)]
CLEAN = "tick,key,action\n1,fire,down\n3,thrust,down\n1000,fire,up\n"

SAVED_AS = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "excel in europe": "sep=;\n" + CLEAN.replace(",", ";").replace("3;", "3,0;"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "r write.csv": '"","tick","key","action"\n"1",1,"fire","down"\n"2",3,"thrust","down"\n'
    '"3",1e+03,"fire","up"\n',
    "r write.table": '"tick" "key" "action"\n1 "fire" "down"\n3 "thrust" "down"\n1000 "fire" "up"',
    "typed": "My keys\n\nTick, KEY ,Action\n\n 1, Fire, DOWN\n3.0 ,thrust,down\n\n1000,fire,up",
    "other columns": 'action,note,key,tick\ndown,"a, \nb",fire,1\ndown,,thrust,3\nup,é,fire,1000\n',
    "grouped by key": "tick,key,action\n1,fire,down\n1000,fire,up\n3,thrust,down\n",
}

FAULTS = {
    "": "no header row with the columns tick, key and action",
    "tick,key\n1,fire\n": "no header row",
    "tick,key,action,tick\n": "two columns named tick",
    CLEAN + "5,jump,down\n": "line 5: the key 'jump' is not one of left, thrust",
    CLEAN + "5,left,press\n": "line 5: the action 'press' is neither",
    CLEAN + "5,left\n": "line 5: the action '' is neither",
    CLEAN + "0,left,up\n": "the tick '0' is not a whole number from 1",
    CLEAN + "2.5,left,up\n": "the tick '2.5' is not a whole number",
    CLEAN + "NA,left,up\n": "the tick 'na' is not",
    CLEAN + "2.000,left,up\n": "could be read two ways",
    CLEAN + "2,fire,down\n": "fire goes back from tick 1000 to tick 2",
    CLEAN + '1001,"fire,down\n': "unexpected end of data",
    'tick key action\n"1" 1 fire down\n': "row.names = FALSE",
}


def read(tmp_path, content):
    path = tmp_path / "keys.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_key_file(path, KEYS)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAVED_AS[form]) == EDGES


@pytest.mark.parametrize("content", FAULTS, ids=FAULTS.values())
def test_a_fault_is_named(tmp_path, content):
    with pytest.raises(InputError, match=FAULTS[content]):
        read(tmp_path, content)


@pytest.mark.parametrize("content", [CLEAN.encode("utf-16"), bytes(range(256)) * 50])
def test_a_file_that_is_not_utf_8_text_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="CSV file in UTF-8"):
        read(tmp_path, content)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="over 20 MB"):
        read(tmp_path, CLEAN + "\n" * MAX_BYTES)


def test_a_gamepad_s_axes_are_read_as_the_export_writes_them(tmp_path):
    path = tmp_path / "keys.csv"
    path.write_text("tick,key,action\n1,turn,-32\n1,speed,40\n")
    done = hexlab("play", "navigation", "--keys", path, "--set", "fuel=2", "--json")
    measures = json.loads(done.stdout)
    assert (measures["turn_size_deg"], round(measures["path_length"])) == (32, 80)
    path.write_text("tick,key,action\n1,turn,-33\n")
    refused = hexlab("play", "navigation", "--keys", path, check=False)
    assert "turn goes from -32 to 32" in refused.stderr
