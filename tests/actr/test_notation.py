import pytest

from simulation.actr.notation import parse, written
from simulation.errors import InputError

TEXT = """
    =goal> state step  =slot =limit  - mood calm
    =retrieval> argument =slot
    =game> =slot =value
    ?manual> state free
    !eval! (above (minus =value 0.5) =limit)
    ==>
    =goal> target nil
    +manual> command tap  ms -1.5
    -imaginal>
"""


def test_a_written_rule_reads_back_as_itself():
    assert parse(written(parse(TEXT))) == parse(TEXT)


def test_variable_names_and_order_make_no_difference():
    one = parse("=goal> a =x  b =y \n =game> c =x ==> =goal> d =y")
    other = parse("=game> c =goal.b \n =goal> b =p  a =goal.b ==> =goal> d =p")
    assert one == other
    assert one != parse("=goal> a =x  b =y \n =game> c =y ==> =goal> d =y")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("=goal> state a", "needs one ==>"),
        ("=goal> state ==>", "ends too soon"),
        ("goal state a ==>", "starts with 'goal'"),
        ("==> =goal> state =x", "binds the variable =x"),
        ("!eval! (near 1 2) ==>", "takes a call to one of"),
        ("!eval! (above 1 2 3) ==>", "takes two arguments"),
        ("==> =goal> a (root 1 2)", "calls one of"),
    ],
)
def test_a_faulty_rule_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
