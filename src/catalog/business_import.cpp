#include "metagraph/catalog/business_import.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using types::Attribute;

// A row that is valid by itself.
struct Setting {
  const BusinessRow* row = nullptr;
  UniqueName entity;
  const Attribute* attribute = nullptr;
  json::Value value;
};

using Settings = std::pmr::vector<const Setting*>;
using SettingsByMetadata = std::pmr::map<std::string_view, Settings>;

void require_filled(std::string_view cell, std::string_view what) {
  if (cell.empty()) throw Error(Code::MissingValue, cat("the row has no ", what));
}

const Attribute& business_attribute(const types::Type& type, std::string_view name) {
  std::vector<std::string> names;
  for (const Attribute* attribute : type.business_attributes) {
    if (names.emplace_back(cat(attribute->declarer->name(), '.', attribute->name())) == name) {
      return *attribute;
    }
  }
  const std::string hint =
      types::did_you_mean(name, std::vector<std::string_view>(names.begin(), names.end()));
  throw Error(
      Code::UnknownAttribute, cat(type.name(), " has no business attribute ", in_quotes(name)),
      hint.empty() && name.find('.') == std::string_view::npos ? R"(Write "metadata.attribute".)"
                                                               : hint);
}

// A small number for a date is much more likely a count of days or seconds, or 20240301.
void check_dates(json::Value value) {
  constexpr std::int64_t kLeastMilliseconds = 10'000'000'000;
  for (const json::Value element : value.elements()) check_dates(element);
  for (const json::Member& member : value.members()) check_dates(member.value);
  if (const std::int64_t ms = value.integer().value_or(0); ms > 0 && ms < kLeastMilliseconds) {
    throw Error(Code::InvalidValue, cat("as milliseconds, ", ms, " would be a date in 1970"),
                "Format the cell as a date, or write it like 2024-03-01.");
  }
}

json::Value value_in(std::string_view cell, const Attribute& attribute, Arena& arena) {
  if (attribute.type->kind == types::Kind::Array) return list_in(cell, arena);
  if (attribute.type->kind == types::Kind::Map) return pairs_in(cell, arena);
  return json::Value::string(cell);
}

class BusinessImport {
 public:
  explicit BusinessImport(Editor& editor) : editor_(editor), arena_(editor.arena()) {}

  ImportReport plan(std::span<const BusinessRow> rows) {
    std::pmr::vector<Setting> settings(&arena_);
    std::pmr::vector<UniqueName> names(&arena_);
    for (const BusinessRow& row : rows) {
      reporting(row, [&] { names.push_back(settings.emplace_back(setting_in(row)).entity); });
    }
    load_unique_names(editor_.graph(), names);
    std::pmr::map<graph::VertexId, SettingsByMetadata> by_entity(&arena_);
    for (const Setting& setting : settings) {
      reporting(*setting.row, [&] {
        by_entity[entity_of(setting).id][setting.attribute->declarer->name()].push_back(&setting);
      });
    }
    for (const auto& [id, by_metadata] : by_entity) update(editor_.graph().record(id), by_metadata);
    report_.sort();
    return std::move(report_);
  }

 private:
  template <typename Step>
  void reporting(const BusinessRow& row, Step step) {
    checkpoint();
    try {
      step();
    } catch (const Error& error) {
      fail(row, error);
    }
  }

  void fail(const BusinessRow& row, const Error& error) {
    report_.failed.push_back(
        {row.number, row.unique_value, row.attribute, arena_.copy(remarks_on(error))});
  }

  Setting setting_in(const BusinessRow& row) {
    require_filled(row.entity_type, "entity type");
    require_filled(row.unique_value, "unique value of an entity");
    require_filled(row.attribute, "business attribute");
    require_filled(row.value, "value for the business attribute");
    json::Object unique(arena_, 1);
    unique.add(row.unique_attribute.empty() ? "qualifiedName" : row.unique_attribute,
               row.unique_value);
    const UniqueName entity =
        UniqueName::of({{}, row.entity_type, unique.value()}, editor_.types(), arena_);
    const Attribute& attribute = business_attribute(*entity.type, row.attribute);
    const json::Value value = value_in(row.value, attribute, arena_);
    const types::DataType& type = *attribute.type;
    if ((type.element != nullptr ? *type.element : type).kind == types::Kind::Date) {
      check_dates(value);
    }
    encoder_for(*entity.type).check_business_value(attribute, value);
    return {&row, entity, &attribute, value};
  }

  const Record& entity_of(const Setting& setting) {
    const UniqueName& name = setting.entity;
    const Record* record = match_unique(editor_.graph(), editor_.types(), name);
    if (record != nullptr && record->type == name.type->symbol) return *record;
    throw Error(Code::UniqueValueNotFound,
                cat("no ", name.type->name(), " has the ", name.values[0].attribute->name(), ' ',
                    in_quotes(setting.row->unique_value)),
                record == nullptr
                    ? ""
                    : cat("Name its exact type, ", editor_.type_of(*record).name(), '.'));
  }

  json::Value values_of(const Settings& settings) {
    std::map<std::string_view, json::Value> latest;
    for (const Setting* setting : settings) latest[setting->attribute->name()] = setting->value;
    json::Object values(arena_, latest.size());
    for (const auto& [name, value] : latest) values.add(name, value);
    return values.value();
  }

  // The rows of one metadata type go in together, since any of them may hold a mandatory value.
  void update(const Record& stored, const SettingsByMetadata& by_metadata) {
    const types::Type& type = editor_.type_of(stored);
    std::string extras(stored.extras);
    json::Object merged(arena_, by_metadata.size());
    std::int64_t first_row = INT64_MAX;
    for (const auto& [metadata, settings] : by_metadata) {
      const json::Value values = values_of(settings);
      try {
        extras = encoder_for(type).with_business_attributes(
            extras, json::Object(arena_, 1).add(metadata, values).value(), ExtrasEdit::Add);
        merged.add(metadata, values);
        first_row = std::min(first_row, settings.front()->row->number);
      } catch (const Error& error) {
        for (const Setting* setting : settings) fail(*setting->row, error);
      }
    }
    if (merged.empty()) return;
    report_.imported.push_back(
        {first_row, arena_.copy(stored.guid.to_string()), arena_.copy(json::dump(merged.value()))});
    if (extras == stored.extras) return;
    Record changed = stored;
    changed.extras = arena_.copy(extras);
    changed.updated = editor_.stamp();
    editor_.graph().update(changed);
  }

  ExtrasEncoder encoder_for(const types::Type& type) {
    return {editor_.session(), type, never_ignored_};
  }

  Editor& editor_;
  Arena& arena_;
  types::IgnoredAttributes never_ignored_;
  ImportReport report_;
};

}  // namespace

ImportReport import_business_attributes(Session& session, std::span<const BusinessRow> rows,
                                        Arena& arena) {
  return write(session, arena, [&](Editor& editor) { return BusinessImport(editor).plan(rows); });
}

}  // namespace metagraph::catalog
