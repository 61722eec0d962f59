#include "metagraph/pg/foreign_table.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/settings.h"

namespace metagraph::pg {
namespace {

// Unless an attribute is unique, a value is taken to be shared by this many entities.
constexpr float kAttributeSpread = -0.05;

[[noreturn]] void reject(std::string message) {
  throw Error(Code::InvalidParameters, std::move(message),
              "metagraph.create_view() makes such tables.");
}

const char* value_of(DefElem* option) {
  return guarded([&] { return defGetString(option); });
}

std::size_t choice(DefElem* option, std::initializer_list<std::string_view> allowed) {
  const auto* found = std::ranges::find(allowed, value_of(option));
  if (found == allowed.end()) {
    reject(cat("option ", in_quotes(option->defname), " cannot be ", in_quotes(value_of(option))));
  }
  return found - allowed.begin();
}

[[noreturn]] void reject_unknown(const DefElem* option) {
  reject(cat("option ", in_quotes(option->defname), " is not known here"));
}

ViewTable parse_table_options(List* options) {
  ViewTable table;
  for (DefElem* each : items<DefElem>(options)) {
    const std::string_view name = each->defname;
    if (name == option::kRows) {
      table.kind = static_cast<RowKind>(choice(each, {"entities", "relationships", "tags"}));
    } else if (name == option::kTenant) {
      table.pinned_tenant = value_of(each);
    } else if (name == option::kType) {
      table.type = value_of(each);
    } else if (name == option::kDeleted) {
      table.deleted = static_cast<catalog::Deleted>(choice(each, {"excluded", "included"}));
    } else if (name == option::kAttributes) {
      table.has_chosen_attributes = choice(each, {"all", "chosen"}) == 1;
    } else {
      reject_unknown(each);
    }
  }
  if (table.kind != RowKind::Entities &&
      (table.type != nullptr || table.deleted == catalog::Deleted::Excluded)) {
    reject("only a table of entities can have the options \"type\" and \"deleted\"");
  }
  return table;
}

const char* parse_column_options(List* options) {
  const char* attribute = nullptr;
  for (DefElem* each : items<DefElem>(options)) {
    if (std::string_view(each->defname) != option::kAttribute) reject_unknown(each);
    attribute = value_of(each);
  }
  return attribute;
}

// Whether its type fits is known only once the tenant's types are read.
Column read_column(Oid id, const FormData_pg_attribute& column, const ViewTable& table,
                   std::span<const Column> known) {
  const char* name = guarded([&] { return pstrdup(NameStr(column.attname)); });
  const char* attribute = table.type == nullptr ? nullptr : parse_column_options(guarded([&] {
    return GetForeignColumnOptions(id, column.attnum);
  }));
  if (attribute != nullptr) {
    return {name, column.atttypid, catalog::Key::Attribute, kAttributeSpread, attribute};
  }
  for (const Column& each : known) {
    if (std::strcmp(each.name, name) == 0 && each.type == column.atttypid) return each;
  }
  reject(cat("the catalog has no column ", in_quotes(name), " of type ",
             guarded([&] { return format_type_be(column.atttypid); })));
}

}  // namespace

std::string ViewTable::tenant() const {
  return std::string(pinned_tenant != nullptr ? pinned_tenant : default_tenant());
}

ViewTable read_view_table(Oid table) {
  ViewTable read = parse_table_options(guarded([&] { return GetForeignTable(table)->options; }));
  Relation relation = guarded([&] { return table_open(table, NoLock); });
  const TupleDesc described = RelationGetDescr(relation);
  const auto count = static_cast<std::size_t>(described->natts);
  read.columns = {static_cast<Column*>(guarded([&] { return palloc(count * sizeof(Column)); })),
                  count};
  const std::vector<Column> known = columns_of(read.kind);
  for (std::size_t i = 0; i < count; ++i) {
    const FormData_pg_attribute& column = *TupleDescAttr(described, i);
    read.columns[i] = column.attisdropped ? Column() : read_column(table, column, read, known);
  }
  guarded([&] { table_close(relation, NoLock); });
  return read;
}

void check_options(List* options, Oid catalog) {
  if (catalog == ForeignTableRelationId) {
    parse_table_options(options);
  } else if (catalog == AttributeRelationId) {
    parse_column_options(options);
  } else if (options != NIL) {
    reject_unknown(linitial_node(DefElem, options));
  }
}

}  // namespace metagraph::pg
