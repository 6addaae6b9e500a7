from tests.course import write

TREES = "Id,a,b,kind\n1,1,1,elm\n2,1.5,2,elm\n3,5,5,oak\n4,6,4,oak\n5,9,1,yew\n6,8,2,yew\n"


async def choose(user, path):
    await user.press("o")
    user.page.perform(lambda: user.page.paste(str(path)))
    await user.press("enter")


async def test_the_picker_shows_and_changes_what_a_run_uses(lab, tmp_path):
    async with lab("perceptron") as user:
        await choose(user, write(tmp_path, TREES))
        assert "left out  Id" in user.screen and "identifier" in user.screen
        await user.press("enter")
        assert "the rest with the p key, or" in user.screen and "--" not in user.screen
        await user.press("down", "down", "x", "p", "p")
        assert "positive class oak" in user.screen
        await user.press("enter")
        assert "positive class oak; feature a;" in user.screen
        assert user.page.session.recipe.command().endswith("--without b --positive oak")


async def test_naive_bayes_opens_a_table_and_shows_its_source(lab, tmp_path):
    async with lab("naive-bayes") as user:
        await choose(user, write(tmp_path, TREES))
        await user.press("enter", "right", "s", "s")
        assert "yield Factor" in user.screen


async def test_a_corpus_of_many_labels_asks_for_the_positive_one(lab, tmp_path):
    async with lab("event-models") as user:
        await choose(user, write(tmp_path, "label,text\nwork,see the report\nspam,win now\nhome,see you"))
        await user.press("p", "p", "enter")
        assert "Used 3 rows; target label; positive class spam" in user.screen
