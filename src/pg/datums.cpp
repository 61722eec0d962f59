#include "metagraph/pg/datums.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::pg {
namespace {

template <typename T>
std::span<T> allocate(std::size_t count, Arena& arena) {
  return {static_cast<T*>(arena.allocate(count * sizeof(T), alignof(T))), count};
}

// Walks a container's entries in the order in which they are stored.
class EntryReader {
 public:
  EntryReader(const JsonbContainer& container, std::size_t entries, int depth, Arena& arena)
      : entry_(static_cast<const JEntry*>(container.children)),
        data_(reinterpret_cast<const char*>(entry_ + entries)),
        depth_(depth),
        arena_(arena) {}

  json::Value next();

 private:
  const JEntry* entry_;
  const char* data_;
  std::uint32_t offset_ = 0;
  int depth_;
  Arena& arena_;
};

json::Value read_container(const JsonbContainer& container, int depth, Arena& arena) {
  json::check_depth(depth);
  CHECK_FOR_INTERRUPTS();
  const std::size_t size = JsonContainerSize(&container);
  if (JsonContainerIsObject(&container)) {
    EntryReader entries(container, 2 * size, depth, arena);
    const std::span members = allocate<json::Member>(size, arena);
    for (json::Member& member : members) member.key = entries.next().text();
    for (json::Member& member : members) member.value = entries.next();
    return json::Value::object(members);
  }
  EntryReader entries(container, size, depth, arena);
  if (JsonContainerIsScalar(&container)) return entries.next();
  const std::span elements = allocate<json::Value>(size, arena);
  for (json::Value& element : elements) element = entries.next();
  return json::Value::array(elements);
}

json::Value EntryReader::next() {
  const JEntry entry = *entry_++;
  const std::uint32_t start = offset_;
  JBE_ADVANCE_OFFSET(offset_, entry);
  if (JBE_ISSTRING(entry)) return json::Value::string({data_ + start, offset_ - start});
  if (JBE_ISBOOL(entry)) return json::Value::boolean(JBE_ISBOOL_TRUE(entry));
  if (JBE_ISNULL(entry)) return {};
  const char* aligned = data_ + INTALIGN(start);
  if (JBE_ISCONTAINER(entry)) {
    return read_container(*reinterpret_cast<const JsonbContainer*>(aligned), depth_ + 1, arena_);
  }
  CHECK_FOR_INTERRUPTS();
  char* digits = DatumGetCString(DirectFunctionCall1(numeric_out, PointerGetDatum(aligned)));
  const json::Value number = json::Value::number(arena_.copy(digits));
  pfree(digits);
  return number;
}

void set_string(JsonbValue& out, std::string_view text) {
  out.type = jbvString;
  out.val.string.val = const_cast<char*>(text.empty() ? "" : text.data());
  out.val.string.len = static_cast<int>(text.size());
}

Numeric numeric_of(json::Value number) {
  if (const std::optional<std::int64_t> small = number.integer()) return int64_to_numeric(*small);
  const char* digits = pnstrdup(number.text().data(), number.text().size());
  return DatumGetNumeric(DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
                                             ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

void fill(JsonbValue& out, json::Value value, Arena& scratch);

// jsonb keeps keys in order of length and then of bytes, each once.
void fill_object(JsonbValue& out, json::Value object, Arena& scratch) {
  const std::span sorted = allocate<const json::Member*>(object.members().size(), scratch);
  std::ranges::transform(object.members(), sorted.begin(), [](const auto& each) { return &each; });
  std::ranges::sort(sorted, [](const json::Member* a, const json::Member* b) {
    if (a->key.size() != b->key.size()) return a->key.size() < b->key.size();
    const int order = a->key.compare(b->key);
    return order != 0 ? order < 0 : a > b;
  });
  const std::span pairs = allocate<JsonbPair>(sorted.size(), scratch);
  int count = 0;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i > 0 && sorted[i]->key == sorted[i - 1]->key) continue;
    set_string(pairs[count].key, sorted[i]->key);
    fill(pairs[count++].value, sorted[i]->value, scratch);
  }
  out.type = jbvObject;
  out.val.object = {count, pairs.data()};
}

void fill(JsonbValue& out, json::Value value, Arena& scratch) {
  switch (value.kind()) {
    case json::Kind::Null:
      out.type = jbvNull;
      break;
    case json::Kind::Boolean:
      out.type = jbvBool;
      out.val.boolean = value.is_true();
      break;
    case json::Kind::Number:
      out.type = jbvNumeric;
      out.val.numeric = numeric_of(value);
      break;
    case json::Kind::String:
      set_string(out, value.text());
      break;
    case json::Kind::Array: {
      const std::span elements = allocate<JsonbValue>(value.elements().size(), scratch);
      for (std::size_t i = 0; i < elements.size(); ++i)
        fill(elements[i], value.elements()[i], scratch);
      out.type = jbvArray;
      out.val.array = {static_cast<int>(elements.size()), elements.data(), false};
      break;
    }
    case json::Kind::Object:
      CHECK_FOR_INTERRUPTS();
      fill_object(out, value, scratch);
      break;
  }
}

}  // namespace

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

json::Value json_of(const JsonbContainer& container, Arena& arena, int extra_depth) {
  return read_container(container, 1 - extra_depth, arena);
}

Datum jsonb_datum(json::Value value, Arena& scratch) {
  JsonbValue root;
  fill(root, value, scratch);
  return JsonbPGetDatum(JsonbValueToJsonb(&root));
}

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
