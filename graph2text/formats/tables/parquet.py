"""Parquet, through pyarrow. Its rows are read as the same records in JSON would be."""

import tempfile
from collections.abc import Iterator
from typing import Any

from graph2text.core.errors import UserError, missing_extra
from graph2text.core.example import Example
from graph2text.formats.datasets import records
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source
from graph2text.formats.tables.rows import Record

BATCH = 256  # rows


def recognizes(source: Source, may_be_text: bool) -> bool:
    return source.start.startswith(b"PAR1\x15")


def read(source: Source) -> Iterator[Example | UserError]:
    return records.read(_records(source), source.path, source.selection)


def read_texts(source: Source) -> Iterator[list[str]]:
    return records.read_texts(_records(source), source.path, source.selection)


def _records(source: Source) -> Iterator[Record]:
    for index, row in enumerate(_rows(source)):
        yield Record(row, f"{source.path}[{index}]")


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    """Its index is at its end, so it is first copied out of any pipe or archive."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("this is Parquet, and reading it", "parquet", source.path) from None
    with tempfile.TemporaryFile() as copy:
        copy.writelines(source.chunks)
        room = max(limits.PACKING * copy.tell(), limits.DOCUMENT)
        too_large = UserError(
            f"this unpacks to over {limits.PACKING} times its size; save it as JSON Lines", source.path
        )
        try:
            file = pyarrow.parquet.ParquetFile(copy)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size + group.num_rows for group in groups) > room:
                raise too_large
            for batch in file.iter_batches(BATCH, use_threads=False):
                room -= batch.nbytes
                if room < 0:
                    raise too_large
                yield from batch.to_pylist()
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            reason = " ".join(str(error).split())[:100]
            cause = f"this Parquet file is damaged or cut off ({reason}); copy it again"
            raise UserError(cause, source.path) from None
