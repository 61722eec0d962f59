"""The unit costs of a load, from which larger catalogs can be estimated."""

import os
from collections.abc import Iterator, Sequence

from bench.figures import BYTES, MEGABYTES, RATE
from bench.large import storage
from bench.large.servers import Loaded


def costs(loaded: Loaded) -> dict[str, str]:
    session, entities = loaded.tenant.session, loaded.tenant.catalog.entities
    usage = storage.usage(session)
    total = sum(each.bytes for each in usage.values())
    buffers = session.value("SELECT pg_size_bytes(current_setting('shared_buffers'))")
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")

    shares = {"in all": total}
    for part in storage.PARTS:
        shares[f"{part}, rows"] = usage[part].table_bytes
        shares[f"{part}, indexes"] = usage[part].index_bytes
    shares["of the directory's indexes, the text index"] = storage.text_index_bytes(session)
    return {
        "Entities": f"{entities:,}",
        "Load, from two connections": RATE.show_with_spread(loaded.rate),
        "On disk": MEGABYTES.show(total),
        "Shared buffers": MEGABYTES.show(buffers),
        "The machine's memory, which caches files too": MEGABYTES.show(memory),
        "WAL per entity, with page images": BYTES.show(loaded.wal_bytes / entities),
        **{f"Per entity: {what}": BYTES.show(size / entities) for what, size in shares.items()},
        **{
            f"B-tree levels: {part}": str(storage.btree_levels(session, part))
            for part in ("edgestore", "graphindex", "directory")
        },
    }


def rows(loads: Sequence[Loaded]) -> Iterator[list[str]]:
    columns = [costs(each) for each in loads]
    for what in columns[0]:
        yield [what, *(each[what] for each in columns)]
