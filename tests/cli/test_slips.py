"""Slips in typing a command lose nothing, and get a useful answer."""
from harness import CommandTest


class Slips(CommandTest):
    def test_a_result_is_never_saved_over_an_input(self):
        text = "state,action,next_state,probability,reward\na,go,a,1,1\n"
        path = self.write("in.csv", text)
        (self.folder / "link.csv").symlink_to(path)
        for command in ("solve in.csv --gamma 0.9 --csv ./in.csv",
                        "mean in.csv --column reward --csv link.csv",
                        "mean --column reward --csv in.csv",
                        "root --g w-reward --data in.csv --csv in.csv",
                        "verify --model in.csv --gamma 0.9 --junit in.csv",
                        "grade sgd . --roster in.csv --csv in.csv"):
            source = path if command.startswith("mean -") else "/dev/null"
            with self.subTest(command), open(source) as piped:
                self.refused(*command.split(), naming="would replace", stdin=piped)
                self.assertEqual(path.read_text(), text)

    def test_only_a_near_option_is_suggested(self):
        self.refused("solve", "gambler", "--gama", 1, naming="did you mean '--gamma'")
        self.refused("solve", "gambler", "--discount", 1, naming="see 'mcsa solve --help'")

    def test_help_takes_a_command(self):
        self.assertEqual(self.mcsa("help", "solve").stdout, self.mcsa("solve", "--help").stdout)
