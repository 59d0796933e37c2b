import pytest

CLEAN = "state,action,next_state,probability,reward\ncool,go,cool,0.25,-1.5\ncool,go,end,0.75,2\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def solved(solver, content):
    return solver.json(content, "--gamma", "1", name="p.csv")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + SEMICOLONS,
        "My MDP,,,,\n,,,,\n" + CLEAN + ",,,,\nChecked by Kim,,,,\n",
        CLEAN.replace("0.25", "25%")
        .replace("0.75", '"0,75"')
        .replace("-1.5", "−3/2")
        .replace(",go", " , go"),
        "Reward,Note,Next State,State,Action,Probability\n-1.5,stays,cool,cool,go,0.25\n2,,end,cool,go,0.75",
    ],
)
def test_files_as_spreadsheets_save_them(solver, content):
    # V = (V - 1.5)/4 + 1.5
    assert solved(solver, content) == {
        "V": {"cool": "3/2", "end": "0"},
        "best_actions": {"cool": ["go"], "end": []},
    }


def test_thirds_that_a_spreadsheet_rounded_are_thirds(solver):
    rows = "s,a,next_state,p,r\ns,a,s,0.333333333,0\ns,a,end,0.333333333,1\ns,a,end,0.333333333333333,0"
    assert solved(solver, rows)["V"]["s"] == "1/2"


@pytest.mark.parametrize(("live", "last"), [("s1", "s2"), ("roomA", "roomB"), ("east", "west"), ("a", "A")])
def test_a_terminal_with_a_similar_name_is_no_misspelling(solver, live, last):
    assert solved(solver, CLEAN.replace("cool", live).replace("end", last))["V"][last] == "0"


def test_a_row_with_only_a_name_declares_a_terminal(solver):
    assert solved(solver, CLEAN.replace("end", "coal") + "coal\n")["V"]["coal"] == "0"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            CLEAN.replace("0.75", "0.74"),
            "line 2: the probabilities of 'go' in state 'cool' (lines 2, 3) sum to 0.99",
        ),
        (
            CLEAN.replace("go,cool", "go,colo"),
            "line 2: the state 'colo' has no actions. Did you mean 'cool'?",
        ),
        (CLEAN.replace("go,cool", "go,Cool"), "Did you mean 'cool'?"),
        (CLEAN + "cool.,stop,end,1,0", "line 4: nothing leads to the state 'cool.'"),
        (
            CLEAN.replace("0.25", "04-Jan"),
            "line 2: the probability of cool, go, cool is '04-Jan', not a number. A spr",
        ),
        (CLEAN.replace("0.75", "0,75"), "line 3: this row has 6 cells"),
        (CLEAN.replace(",2\n", ',"2,000"\n'), "line 3: '2,000' could be 2000 or 2.000"),
        (SEMICOLONS.replace(";2\n", ";2.000\n"), "line 3: '2.000' could be 2000 or 2.000"),
        (CLEAN.replace("cool,go,end", ",,end"), "line 3: the 'state' cell is empty"),
        (CLEAN + "cool;stop;end;1;9", "line 4: the 'action' cell is empty"),
        (CLEAN.replace("reward", "rewrad"), "line 1: the header has no column 'reward'"),
        (CLEAN.partition("\n")[2], "there is no header"),
        (CLEAN.replace("end", "café").encode("cp1252"), "line 3: this is not UTF-8 text. Save"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_names_its_row(solver, content, words):
    assert words in solver.fault(content, "--gamma", "1", name="p.csv")


def test_a_workbook_is_sent_back_to_be_saved_as_csv(solver):
    assert 'Save its sheet as "CSV UTF-8"' in solver.fault(b"PK\x03\x04", name="p.xlsx")
