import pytest
import wbsim

SHORT = {"workload.packets": 3000}


def figures(report):
    return {key: value for key, value in report.items() if key not in ("config", "custom")}


def shortest_first(cycle, heads):
    return min(heads, key=lambda head: (head.packets_left, head.turn))


def test_an_arbiter_lets_the_short_request_pass(two_tenants):
    assert wbsim.run(**two_tenants, request_log=True).request_log["tenant"] == ["bulk", "small"]
    report = wbsim.run(**two_tenants, request_log=True, arbiter=shortest_first)
    assert report.request_log["tenant"] == ["small", "bulk"]
    assert report["custom"] == ["scheduler.arbitration"]


def test_policies_know_the_tenants_by_name(two_tenants):
    asked = []

    def arbiter(cycle, heads):
        asked.extend(head.tenant for head in heads)
        return heads[-1]

    def placement(packet, cores):
        return cores[{"bulk": 2, "small": 0}[packet.tenant]]

    report = wbsim.run(**two_tenants, set={"cores.0.count": 3}, arbiter=arbiter, placement=placement)
    assert set(asked) == {"bulk", "small"}
    assert [core["packets"] for core in report["cores"]] == [1, 0, 20]


@pytest.mark.parametrize("fidelity", ["event", "cycle"])
def test_a_function_can_do_what_a_built_in_policy_does(fidelity):
    def first_come(cycle, heads):
        return min(heads, key=lambda head: head.turn)

    def least_loaded(packet, cores):
        return min(cores, key=lambda core: (core.unfinished, -1 if core.last_used is None else core.last_used))

    own = wbsim.run("tenants", set=SHORT, fidelity=fidelity, arbiter=first_come, placement=least_loaded)
    assert figures(own) == figures(wbsim.run("tenants", set=SHORT))


@pytest.mark.filterwarnings("ignore::wbsim.ResultWarning")
def test_each_run_of_a_sweep_has_its_own_instance_of_a_class(two_tenants):
    made = []

    class Counting:
        def __init__(self):
            self.calls = 0
            made.append(self)

        def __call__(self, packet, cores):
            self.calls += 1
            return cores[0]

    points = wbsim.sweep(**two_tenants, vary={"cores.0.count": [1, 3]}, placement=Counting)
    assert [point["cycles"] // 100 for point in points] == [21, 21]
    assert [policy.calls for policy in made] == [21, 21]


@pytest.mark.parametrize(
    "study",
    [
        wbsim.run,
        wbsim.capacity,
        wbsim.explain,
        lambda config, **rest: wbsim.sweep(config, vary={"clock_mhz": [700, 800]}, **rest),
    ],
)
@pytest.mark.parametrize("role", ["arbiter", "placement"])
def test_an_exception_in_a_policy_ends_the_call(study, role):
    def broken(subject, options):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as raised:
        study("tenants", set=SHORT, **{role: broken})
    assert raised.traceback[-1].name == "broken"


def test_a_policy_must_return_one_of_its_options():
    with pytest.raises(TypeError, match="the placement returned 0, expected an item"):
        wbsim.run("tenants", placement=lambda packet, cores: 0)
    with pytest.raises(TypeError, match="a built-in one goes in `set`"):
        wbsim.run("tenants", arbiter="priority")


def test_a_placement_that_is_never_asked_is_warned_of():
    with pytest.warns(wbsim.ResultWarning, match="placement has no effect"):
        report = wbsim.run("pattern-9", placement=lambda packet, cores: cores[0])
    assert "custom" not in report


@pytest.mark.filterwarnings("ignore::wbsim.ResultWarning")
def test_explain_does_not_try_the_policies_that_a_function_replaces(two_tenants):
    built_in = {change["label"] for change in wbsim.explain(**two_tenants)["changes"]}
    own = wbsim.explain(**two_tenants, arbiter=shortest_first)
    replaced = {label for label in built_in if "scheduler.arbitration" in label}
    assert replaced
    assert replaced <= {change["label"] for change in own["left_out"]}


def test_a_page_says_that_a_policy_was_replaced(two_tenants):
    assert "its own scheduler.arbitration" in wbsim.page(wbsim.run(**two_tenants, arbiter=shortest_first))
