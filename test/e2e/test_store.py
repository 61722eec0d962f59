"""The stores in tables, held through the kcv functions to a trivial model."""

import random

import pytest

# Short names from few bytes, so that collisions, prefixes and high bits are common.
ALPHABET = b"\x00a\x7f\x80\xff"


def slice_of(model, key, start, end, limit):
    columns = sorted(c for k, c in model if k == key and c >= start and (end is None or c < end))
    return [(key, column, model[key, column]) for column in columns[:limit]]


@pytest.fixture(params=["on", "off"], ids=["direct", "statements"])
def path(request, db):
    db.execute(f"SET metagraph.direct_access = {request.param}")


@pytest.mark.parametrize("shards", [1, 5])
@pytest.mark.parametrize("store", ["edgestore", "graphindex"])
def test_random_operations_agree_with_the_model(db, store, shards, path):
    db.execute("SELECT metagraph.create_tenant('default', %s, '{}')", [shards])
    tables = db.execute("SELECT table_name FROM metagraph.shards WHERE store = %s", [store])
    tables = [table for (table,) in tables]
    pick = random.Random(shards)
    model = {}

    def name():
        return bytes(pick.choices(ALPHABET, k=pick.randrange(3)))

    def names(count):
        return [name() for _ in range(count)]

    def call(function, *arguments):
        places = ", %s" * len(arguments)
        query = f"SELECT * FROM metagraph.{function}(%s{places})"
        return db.execute(query, [store, *arguments]).fetchall()

    for _ in range(300):
        written, erased = pick.randrange(6), pick.randrange(12)
        put, erase = [names(written) for _ in range(3)], [names(erased) for _ in range(2)]
        call("kcv_mutate_many", *put, *erase)
        for cell in zip(*erase, strict=True):
            model.pop(cell, None)
        for key, column, value in zip(*put, strict=True):
            model[key, column] = value

        bounds = (name(), pick.choice([None, name()]), pick.choice([None, 0, 1, 2]))
        keys = names(4)
        expected = [cell for key in keys for cell in slice_of(model, key, *bounds)]
        assert call("kcv_get_slices", keys, *bounds) == expected

        low, high = name(), pick.choice([None, name()])
        keys = sorted({k for k, _ in model if k >= low and (high is None or k < high)})
        expected = [cell for key in keys for cell in slice_of(model, key, *bounds)]
        assert call("kcv_keys", low, high, *bounds) == expected

    sizes = [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]
    assert sum(sizes) == len(model)
    assert len(sizes) == shards
    assert all(sizes)


@pytest.mark.parametrize("seed", range(3))
def test_keys_that_start_alike_are_read_whether_near_or_far(db, path, seed):
    """A reader steps from one such key to the next, over any number of cells, some of them dead."""
    db.execute("SELECT metagraph.create_tenant('default', 1, '{}')")
    pick = random.Random(seed)
    # The longest keys and columns are compressed in the index.
    keys = [b"k" * size + bytes([n]) for size in (8, 900) for n in range(120)]
    columns = [bytes([n]) * (900 if n % 9 == 0 else 1) for n in range(70)]
    model = {
        (key, column): pick.randbytes(3)
        for key in keys
        for column in pick.sample(columns, pick.choice([0, 1, 2, 3, 30, 70]))
    }
    mutate = "SELECT metagraph.kcv_mutate_many('edgestore', %s, %s, %s, %s, %s)"
    db.execute(mutate, [*map(list, zip(*model, strict=True)), [*model.values()], [], []])
    erased = pick.sample(sorted(model), len(model) // 3)
    db.execute(mutate, [[], [], [], *map(list, zip(*erased, strict=True))])
    by_key = {key: {} for key in keys}
    for key, column in model.keys() - erased:
        by_key[key][key, column] = model[key, column]

    for _ in range(60):
        asked = pick.choices(keys, k=pick.choice([2, 20, 300]))
        bounds = (pick.choice([b"", *columns[:50]]), pick.choice([None, *columns[20:]]))
        bounds += (pick.choice([None, None, 0, 1, 5]),)
        found = db.execute(
            "SELECT * FROM metagraph.kcv_get_slices('edgestore', %s, %s, %s, %s)", [asked, *bounds]
        )
        assert found.fetchall() == [
            cell for key in asked for cell in slice_of(by_key[key], key, *bounds)
        ]
