"""Parquet, through pyarrow. Its rows are read as the same records in JSON would be."""

import itertools
import tempfile
from collections.abc import Iterator
from typing import Any

from graph2text.core.errors import UserError, missing_extra
from graph2text.formats.files import limits
from graph2text.formats.files.source import Source
from graph2text.formats.tables.record import Record

BATCH = 256  # rows


def recognizes(source: Source, may_be_text: bool) -> bool:
    return source.start.startswith(b"PAR1\x15")


def read_records(source: Source) -> Iterator[Record]:
    for index, row in enumerate(_rows(source)):
        yield Record(row, f"{source.path}[{index}]")


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    """Yield the rows. The file's index is at its end, so it is first copied out of any pipe."""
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
            file = pyarrow.parquet.ParquetFile(copy, buffer_size=2**16, pre_buffer=False)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size + group.num_rows for group in groups) > room:
                raise too_large
            counters = _range_indexes(file.schema_arrow)
            for batch in file.iter_batches(BATCH, use_threads=False):
                room -= batch.nbytes
                if room < 0:
                    raise too_large
                columns = [_values(column) for column in batch.columns]
                for cells in zip(*columns, strict=True):
                    index = {name: next(counter) for name, counter in counters.items()}
                    yield index | dict(zip(batch.schema.names, cells, strict=True))
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError, TypeError) as error:
            reason = " ".join(str(error).split())[:100]
            cause = f"this Parquet file is damaged or cut off ({reason}); copy it again"
            raise UserError(cause, source.path) from None


def _range_indexes(schema: Any) -> dict[str, Iterator[int]]:
    """Return a counter for each named index that pandas stored only in the file's metadata."""
    indexes = (schema.pandas_metadata or {}).get("index_columns", [])
    named = [index for index in indexes if isinstance(index, dict) and index.get("name")]
    return {str(index["name"]): itertools.count(index["start"], index["step"]) for index in named}


def _values(column: Any) -> list[Any]:
    values, type = column.to_pylist(), column.type
    is_plain = not type.num_fields and str(type) not in ("float", "halffloat")
    return values if is_plain else [_as_meant(value, type) for value in values]


def _as_meant(value: Any, type: Any) -> Any:
    """Return a map as an object, and a short float with only its own digits: 0.1, not 0.10000000149."""
    import numpy
    from pyarrow import types

    if value is None:
        return None
    if types.is_float32(type) or types.is_float16(type):
        return float(str(numpy.dtype(f"float{type.bit_width}").type(value)))
    if types.is_map(type):
        return {str(key): _as_meant(member, type.item_type) for key, member in value}
    if types.is_struct(type):
        return {field.name: _as_meant(value[field.name], field.type) for field in type}
    return [_as_meant(member, type.value_type) for member in value] if isinstance(value, list) else value
