// The SQL functions that make, refresh and drop typed views.

#include <set>

#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/formats/column_names.h"
#include "metagraph/pg/attribute_columns.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/typed_view.h"
#include "metagraph/types/names.h"

namespace metagraph::pg {
namespace {

using Chosen = std::optional<std::vector<std::string_view>>;
using types::Attribute;

// Of the columns of the view entities, these come before the attributes and those after them.
constexpr std::array kLeading{"guid", "type_name", "qualified_name", "name", "status"};
constexpr std::array kTrailing{"is_incomplete", "created_at", "created_by",
                               "updated_at",    "updated_by", "labels"};

void add_standard(std::span<const char* const> names, std::vector<ViewColumn>& columns) {
  for (const Column& each : columns_of(RowKind::Entities)) {
    if (std::ranges::count(names, std::string_view(each.name)) > 0) {
      columns.push_back({each.name, each.type});
    }
  }
}

bool has_standard_column(const Attribute& attribute) {
  return (attribute.name() == "name" || attribute.name() == "qualifiedName") &&
         column_type(attribute) == TEXTOID;
}

// In the order given, or else by name.
std::vector<const Attribute*> attributes_of(const types::Type& type, const Chosen& chosen) {
  std::vector<std::string_view> all;
  for (const Attribute& each : type.attributes) all.emplace_back(each.name());
  std::ranges::sort(all);
  std::vector<const Attribute*> found;
  for (const std::string_view name : chosen.value_or(all)) {
    if (found.emplace_back(type.attribute(name)) == nullptr) {
      throw Error(Code::UnknownAttribute, cat(type.name(), " has no attribute ", in_quotes(name)),
                  types::did_you_mean(name, all));
    }
  }
  return found;
}

// The columns for the attributes that a view, if there is one yet, does not show.
std::vector<ViewColumn> missing_columns(const types::Type& type, const Chosen& chosen,
                                        const TypedView* view) {
  formats::ColumnNames names;
  std::set<const Attribute*> shown;
  if (view == nullptr) {
    for (const char* name : kLeading) names.reserve(name);
    for (const char* name : kTrailing) names.reserve(name);
  } else {
    for (const std::string& name : view->column_names()) names.reserve(name);
    for (const Column& column : view->columns()) {
      names.reserve(column.name);
      if (column.attribute != nullptr) shown.insert(shown_attribute(type, column));
    }
  }
  std::vector<const Attribute*> missing;
  for (const Attribute* attribute : attributes_of(type, chosen)) {
    if (!has_standard_column(*attribute) && shown.insert(attribute).second) {
      missing.push_back(attribute);
    }
  }
  const std::size_t room =
      MaxHeapAttributeNumber -
      (view != nullptr ? view->columns().size() : kLeading.size() + kTrailing.size());
  if (missing.size() > room) {
    throw Error(Code::LimitExceeded,
                cat("a view of ", type.name(), " has room for ", room, " more columns, but needs ",
                    missing.size()),
                "Choose some with the argument attributes of metagraph.create_view().");
  }

  std::vector<ViewColumn> columns;
  for (const Attribute* attribute : missing) {
    const std::optional<std::string>& description = attribute->def->description;
    columns.push_back({names.take_for(attribute->name()), column_type(*attribute),
                       attribute->name(),
                       cat("The attribute ", attribute->name(), '.', description ? " " : "",
                           description.value_or(""))});
  }
  return columns;
}

// The statements are the caller's, and so are run once this session has ended.
std::vector<ViewColumn> missing_columns(const ViewSubject& subject, const Chosen& chosen,
                                        const TypedView* view) {
  std::vector<ViewColumn> columns;
  reading(subject.tenant, [&](catalog::Session& session) {
    const types::Type& type =
        session.types().require(subject.type, types::Category::Entity, Code::UnknownEntityType);
    require_privilege(session, catalog::Use::of_type(catalog::Privilege::TypeRead, type));
    columns = missing_columns(type, chosen, view);
  });
  return columns;
}

constexpr const char* kViewChange = "a change to a view";

}  // namespace

METAGRAPH_FUNCTION(create_view) {
  require_writable(kViewChange);
  const Chosen chosen = call.optional(&Call::strings, 3);
  const ViewSubject subject{call.tenant(), std::string(call.bytes(0)),
                            static_cast<catalog::Deleted>(call.boolean(2)), chosen.has_value()};
  const ViewName name = ViewName::for_creation(call.bytes(1));
  if (name.exists()) {
    const TypedView view(name);
    if (view.subject() != subject) {
      throw Error(Code::ViewExists, cat("view ", name.sql(), " exists, with other arguments"),
                  "Drop it first, with metagraph.drop_view().");
    }
    view.append(missing_columns(subject, chosen, &view));
  } else {
    std::vector<ViewColumn> columns;
    add_standard(kLeading, columns);
    std::ranges::move(missing_columns(subject, chosen, nullptr), std::back_inserter(columns));
    add_standard(kTrailing, columns);
    TypedView::create(name, subject, columns);
  }
  call.set_result(std::string_view(name.sql()));
}

METAGRAPH_FUNCTION(refresh_view) {
  require_writable(kViewChange);
  const TypedView view(ViewName::of_existing(call.bytes(0)));
  const ViewSubject subject = view.subject();
  const std::vector<ViewColumn> columns = missing_columns(
      subject, subject.has_chosen_attributes ? Chosen(std::in_place) : std::nullopt, &view);
  view.append(columns);
  std::vector<std::string_view> added;
  for (const ViewColumn& column : columns) added.emplace_back(column.name);
  call.set_result(std::span<const std::string_view>(added));
}

METAGRAPH_FUNCTION(drop_view) {
  require_writable(kViewChange);
  TypedView(ViewName::of_existing(call.bytes(0))).drop();
}

}  // namespace metagraph::pg
