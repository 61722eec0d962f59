#include "metagraph/pg/jsonb.h"

#include "metagraph/base/error.h"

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

Numeric numeric_of(json::Value number) {
  if (const std::optional<std::int64_t> small = number.integer()) return int64_to_numeric(*small);
  const char* digits = pnstrdup(number.text().data(), number.text().size());
  return DatumGetNumeric(DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
                                             ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
}

// Writes the bytes that the server would, as utils/jsonb.h lays them out, without a tree between.
class Writer {
 public:
  explicit Writer(Arena& scratch) : members_(scratch.make<Members>(&scratch)) {
    initStringInfo(&out_);
    reserve(VARHDRSZ);
  }

  Datum write(json::Value root) {
    if (root.is_array() || root.is_object()) {
      write_value(root);
    } else {
      write_array({&root, 1}, JB_FSCALAR);
    }
    SET_VARSIZE(out_.data, out_.len);
    return PointerGetDatum(out_.data);
  }

 private:
  using Members = std::pmr::vector<const json::Member*>;

  // The table at the head of a container, which has an entry for each key and value.
  struct Entries {
    int next;
    int data;
    int count = 0;
  };

  int reserve(std::size_t size) {
    if (size > JENTRY_OFFLENMASK - static_cast<std::size_t>(out_.len)) {
      throw Error(Code::LimitExceeded, "the answer is larger than the 256 MB that jsonb can hold",
                  "Ask for less at a time.");
    }
    if (out_.len + static_cast<int>(size) >= out_.maxlen) {
      enlargeStringInfo(&out_, static_cast<int>(size));
    }
    return std::exchange(out_.len, out_.len + static_cast<int>(size));
  }

  void append(std::string_view bytes) {
    const int at = reserve(bytes.size());
    bytes.copy(out_.data + at, bytes.size());
  }

  void align() { append({"\0\0", INTALIGN(out_.len) - static_cast<std::size_t>(out_.len)}); }

  void put(int at, std::uint32_t word) const { std::memcpy(out_.data + at, &word, sizeof word); }

  Entries open(std::size_t header, std::size_t entries) {
    CHECK_FOR_INTERRUPTS();
    align();
    const int at = reserve((1 + entries) * sizeof(JEntry));
    put(at, static_cast<std::uint32_t>(header));
    return {at + static_cast<int>(sizeof(JEntry)), out_.len};
  }

  void add(Entries& entries, json::Value value) {
    const int start = out_.len;
    const JEntry type = write_value(value);
    const bool has_offset = entries.count++ % JB_OFFSET_STRIDE == 0;
    put(entries.next,
        has_offset ? type | JENTRY_HAS_OFF | (out_.len - entries.data) : type | (out_.len - start));
    entries.next += sizeof(JEntry);
  }

  void write_array(std::span<const json::Value> elements, std::uint32_t flags) {
    Entries entries = open(elements.size() | JB_FARRAY | flags, elements.size());
    for (const json::Value element : elements) add(entries, element);
  }

  // Keys come in order of length and then of bytes, each once.
  void write_object(json::Value object) {
    const auto first = std::ssize(members_);
    for (const json::Member& member : object.members()) members_.push_back(&member);
    std::sort(members_.begin() + first, members_.end(), [](const auto* a, const auto* b) {
      if (a->key.size() != b->key.size()) return a->key.size() < b->key.size();
      const int order = a->key.compare(b->key);
      return order != 0 ? order < 0 : a > b;
    });
    members_.erase(std::unique(members_.begin() + first, members_.end(),
                               [](const auto* a, const auto* b) { return a->key == b->key; }),
                   members_.end());
    const std::size_t count = members_.size() - first;
    Entries entries = open(count | JB_FOBJECT, 2 * count);
    for (std::size_t i = 0; i < count; ++i) {
      add(entries, json::Value::string(members_[first + i]->key));
    }
    for (std::size_t i = 0; i < count; ++i) add(entries, members_[first + i]->value);
    members_.resize(first);
  }

  // Returns the type bits of its entry.
  JEntry write_value(json::Value value) {
    switch (value.kind()) {
      case json::Kind::Null:
        return JENTRY_ISNULL;
      case json::Kind::Boolean:
        return value.is_true() ? JENTRY_ISBOOL_TRUE : JENTRY_ISBOOL_FALSE;
      case json::Kind::String:
        append(value.text());
        return JENTRY_ISSTRING;
      case json::Kind::Number: {
        Numeric number = numeric_of(value);
        align();
        append({reinterpret_cast<const char*>(number), VARSIZE_ANY(number)});
        pfree(number);
        return JENTRY_ISNUMERIC;
      }
      case json::Kind::Array:
        write_array(value.elements(), 0);
        break;
      case json::Kind::Object:
        write_object(value);
        break;
    }
    return JENTRY_ISCONTAINER;
  }

  StringInfoData out_{};
  Members& members_;  // Of the objects that are open, one's after another's.
};

}  // namespace

json::Value json_of(const JsonbContainer& container, Arena& arena, int extra_depth) {
  return read_container(container, 1 - extra_depth, arena);
}

Datum jsonb_datum(json::Value value, Arena& scratch) { return Writer(scratch).write(value); }

}  // namespace metagraph::pg
