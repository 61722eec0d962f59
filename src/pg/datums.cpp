#include "metagraph/pg/datums.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::pg {
void throw_document_too_large() {
  throw Error(Code::LimitExceeded,
              cat("the document is larger than ", kMaxDocumentSize >> 20U, " MB"),
              "Send it in parts, or as the rows of a query to metagraph.load().");
}

std::string_view bytes_of(Datum datum) {
  const auto* value = PG_DETOAST_DATUM_PACKED(datum);
  return {VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)};
}

Datum bytes_datum(std::string_view bytes) {
  return PointerGetDatum(
      cstring_to_text_with_len(bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size())));
}

Guid guid_of(Datum datum) { return Guid::from_bytes({DatumGetPointer(datum), Guid::kSize}); }

Datum guid_datum(const Guid& guid) { return PointerGetDatum(guid.bytes().data()); }

ArrayArgument::ArrayArgument(Oid element_type) : element_type_(element_type) {}

void ArrayArgument::add_fixed(const void* value, std::size_t size) {
  elements_.append(static_cast<const char*>(value), size);
  ++count_;
}

void ArrayArgument::add(std::string_view bytes) {
  const std::size_t start = elements_.size();
  elements_.resize(start + INTALIGN(VARHDRSZ + bytes.size()));
  SET_VARSIZE(&elements_[start], VARHDRSZ + bytes.size());
  bytes.copy(&elements_[start + VARHDRSZ], bytes.size());
  ++count_;
}

void ArrayArgument::add(std::optional<std::string_view> bytes) {
  if (bytes) {
    add(*bytes);
  } else {
    nulls_.push_back(count_++);
  }
}

Datum ArrayArgument::datum() {
  const int dimensions = count_ == 0 ? 0 : 1;
  const std::size_t header = nulls_.empty() ? ARR_OVERHEAD_NONULLS(dimensions)
                                            : ARR_OVERHEAD_WITHNULLS(dimensions, count_);
  if (header + elements_.size() > MaxAllocSize) {
    throw Error(Code::MemoryExceeded, "the call needs more than 1 GB for one statement",
                "Ask for less at a time.");
  }
  // Too long to lie within the string object, so that it is aligned.
  whole_.reserve(std::max(header + elements_.size(), std::string().capacity() + 1));
  whole_.assign(header, '\0').append(elements_);
  auto* array = reinterpret_cast<ArrayType*>(whole_.data());
  SET_VARSIZE(array, whole_.size());
  array->ndim = dimensions;
  array->elemtype = element_type_;
  if (dimensions == 1) {
    ARR_DIMS(array)[0] = count_;
    ARR_LBOUND(array)[0] = 1;
  }
  if (!nulls_.empty()) {
    array->dataoffset = static_cast<int32>(header);
    bits8* present = ARR_NULLBITMAP(array);
    std::fill_n(present, (count_ + 7) / 8, 0xFF);
    for (const int null : nulls_) present[null / 8] &= static_cast<bits8>(~(1U << (null % 8)));
  }
  return PointerGetDatum(array);
}

}  // namespace metagraph::pg
