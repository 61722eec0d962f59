#include "metagraph/catalog/undo_values.h"

#include <array>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::StoredValue;
using graph::Symbol;

struct States {
  Bytes before;
  Bytes after;
  Bytes now;

  bool needs_nothing() const { return before == after || before == now; }
};

constexpr std::array kStates{&States::before, &States::after, &States::now};

// Each of these gives `undo(name, states)` the parts that may need it, and joins the results.

template <typename Undo>
std::string undo_fields(const States& fields, Undo undo) {
  std::map<Symbol, States> by_name;
  for (const auto state : kStates) {
    for (ByteReader reader(fields.*state); !reader.done();) {
      const Symbol name = graph::read_symbol(reader);
      by_name[name].*state = reader.sized();
    }
  }
  std::string out;
  for (const auto& [name, states] : by_name) {
    graph::put_field(out, name, states.needs_nothing() ? states.now : undo(name, states));
  }
  return out;
}

template <typename Undo>
std::string undo_entries(const States& maps, Undo undo) {
  std::map<std::string_view, States> by_key;
  for (const auto state : kStates) {
    for (const auto& [key, value] : StoredValue(maps.*state).entries()) by_key[key].*state = value;
  }
  std::vector<graph::MapEntry> entries;
  for (const auto& [key, states] : by_key) {
    checkpoint();
    const Bytes value = states.needs_nothing() ? states.now : undo(key, states);
    if (!value.empty()) entries.push_back({key, value});
  }
  std::string out;
  if (!entries.empty()) graph::put_map(out, std::move(entries));
  return out;
}

// A label is there or not, so no edit can be in the way.
std::string undo_labels(const States& arrays) {
  std::map<Bytes, States> labels;
  for (const auto state : kStates) {
    for (const Bytes label : StoredValue(arrays.*state).elements()) labels[label].*state = label;
  }
  std::string out;
  for (const auto& [label, states] : labels) {
    if ((states.needs_nothing() ? states.now : states.before).empty()) continue;
    if (out.empty()) graph::put_tag(out, graph::Tag::Array);
    put_sized(out, label);
  }
  return out;
}

class ValueUndo {
 public:
  ValueUndo(const types::Registry& types, graph::Time time, Arena& arena)
      : types_(types), time_(time), arena_(arena) {}

  Bytes attributes(const States& fields, std::string_view prefix = {}) {
    return arena_.copy(undo_fields(fields, [&](Symbol name, const States& states) {
      return whole(states, cat(prefix, types_.symbols().name(name)));
    }));
  }

  Bytes extras(const States& fields) {
    return arena_.copy(undo_fields(
        fields, [&](Symbol field, const States& states) { return one_extra(field, states); }));
  }

  std::vector<std::string> edited() && { return std::move(edited_); }

 private:
  Bytes whole(const States& states, std::string name) {
    if (states.now == states.after) return states.before;
    edited_.push_back(std::move(name));
    return states.now;
  }

  Bytes one_extra(Symbol field, const States& states) {
    if (field == extra::kLabels) return arena_.copy(undo_labels(states));
    if (field == extra::kTagBlocks) return whole(states, "blockedPropagatedClassifications");
    if (field == extra::kCustomAttributes) {
      return arena_.copy(undo_entries(states, [&](std::string_view key, const States& values) {
        return whole(values, cat("customAttributes.", key));
      }));
    }
    if (field == extra::kBusinessAttributes) {
      return arena_.copy(undo_entries(states, [&](std::string_view name, const States& values) {
        return business_metadata(name, values);
      }));
    }
    // The others are bookkeeping, which nobody edits.
    return states.now == states.after ? states.before : states.now;
  }

  Bytes business_metadata(std::string_view name, const States& structs) {
    if (!is_type_since(types_, name, time_)) {
      edited_.push_back(cat("businessAttributes.", name));
      return structs.now;
    }
    States fields;
    for (const auto state : kStates) fields.*state = StoredValue(structs.*state).fields();
    const Bytes undone = attributes(fields, cat("businessAttributes.", name, '.'));
    if (undone.empty()) return {};
    std::string out;
    graph::put_tag(out, graph::Tag::Struct);
    return arena_.copy(out.append(undone));
  }

  const types::Registry& types_;
  graph::Time time_;
  Arena& arena_;
  std::vector<std::string> edited_;
};

}  // namespace

UndoneValues undo_values(const types::Registry& types, graph::Time time,
                         const graph::Record& before, const graph::Record& after,
                         const graph::Record& now, Arena& arena) {
  ValueUndo undo(types, time, arena);
  graph::Record record = now;
  record.attributes = undo.attributes({before.attributes, after.attributes, now.attributes});
  record.extras = undo.extras({before.extras, after.extras, now.extras});
  if (now.incomplete == after.incomplete) record.incomplete = before.incomplete;
  return {record, std::move(undo).edited()};
}

bool is_type_since(const types::Registry& types, std::string_view name, graph::Time time) {
  const types::Type* type = types.find(name);
  return type != nullptr && type->def.create_time <= time / 1000;
}

}  // namespace metagraph::catalog
