#include "metagraph/search/dsl_plan.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/search/dsl_conditions.h"

namespace metagraph::search::dsl {
namespace {

using types::Kind;
using types::Type;

constexpr std::string_view kAllTypes = "_ALL_ENTITY_TYPES";
constexpr std::size_t kMaxSources = 100;
constexpr std::size_t kMaxColumns = 1000;

[[noreturn]] void misuse(const Word& name, std::string_view problem, std::string hint = {}) {
  name.at.fail(Code::DslMisuse, cat(in_quotes(name.text), ' ', problem), std::move(hint));
}

bool can_be_summed(Kind kind) {
  return kind != Kind::Boolean && kind != Kind::String && kind != Kind::Enum;
}

class Planner {
 public:
  Planner(catalog::Session& session, const Request& request)
      : session_(session), types_(session.types()), request_(request), scope_(types_) {}

  Plan plan() && {
    const bool has_source = !request_.type_name.empty() || !request_.tag.empty();
    const Syntax syntax =
        parse(request_.query, has_source ? FirstSource::Given : FirstSource::InText);
    plan_.stages.emplace_back();
    add_steps(syntax.steps);
    if (syntax.group) group_by(*syntax.group);
    if (!syntax.items.empty()) select(syntax.items);
    if (syntax.order) order_by(*syntax.order);
    plan_.descending = syntax.descending;
    plan_.merges = !plan_.columns.empty() && (request_.merges || is_summary());
    plan_.window = syntax.window.value_or(request_.window);
    return std::move(plan_);
  }

 private:
  void require(Condition condition) {
    plan_.stages.back().where.parts.push_back(std::move(condition));
  }

  void add_steps(std::span<const Step> steps) {
    if (!request_.type_name.empty()) add_source({{std::string(request_.type_name)}});
    if (!request_.tag.empty()) {
      add_test({.kind = Test::Kind::IsA, .operands = {{std::string(request_.tag)}}});
    }
    for (const Step& step : steps) {
      checkpoint();
      if (const auto* source = std::get_if<Source>(&step)) {
        add_source(*source);
      } else {
        if (sources_ == 0) imply_source(first_leaf(std::get<Test>(step)).subject);
        add_test(std::get<Test>(step));
      }
    }
  }

  // As in "Table isa PII".
  void imply_source(const Word& subject) {
    const Type* type = leading_type(types_, subject.text);
    if (add_class(type != nullptr ? type->name() : subject.text) || !request_.tag.empty()) return;
    if (subject.text.empty()) subject.at.fail(Code::DslSyntax, "expected a type or a tag");
    reject_source(types_, subject, nullptr);
  }

  void add_test(const Test& test) {
    for (Filter& filter : filters_of(session_, scope_, test)) {
      plan_.stages[filter.stage].where.parts.push_back(std::move(filter.condition));
    }
  }

  // Keeps the entities that a type, a tag or a name such as _CLASSIFIED stands for, if it is one.
  bool add_class(std::string_view name) {
    const Type* type = leading_type(types_, name);
    if (type != nullptr && type->name() != name) return false;
    if (type == nullptr) {
      std::optional<Condition> tags = any_or_no_tag(types_, name);
      if (!tags && name != kAllTypes) return false;
      if (sources_ == 0) require(OfType{public_entity_types(types_)});
      if (tags) require(*std::move(tags));
    } else if (tag_called(name) != nullptr) {
      require(Tagged{{type}});
    } else {
      require(OfType{type->family()});
      scope_.narrow(*type);
    }
    scope_.add_source(name, tag_called(name));
    ++sources_;
    return true;
  }

  const Type* tag_called(std::string_view name) const {
    const Type* type = types_.find(name);
    return type != nullptr && type->def.category == types::Category::Classification ? type
                                                                                    : nullptr;
  }

  void add_source(const Source& source) {
    const Word& name = source.name;
    if (sources_ >= kMaxSources) {
      name.at.fail(Code::DslTooComplex, cat("a query may have at most ", kMaxSources, " sources"));
    }
    const bool is_class = !scope_.is_reference(name.text) && add_class(name.text);
    if (!is_class) {
      if (sources_ == 0) imply_source(name);
      follow(references_in(name));
      ++sources_;
    }
    if (source.alias) scope_.add_alias(*source.alias, is_class ? tag_called(name.text) : nullptr);
  }

  std::vector<Hop> references_in(const Word& name) const {
    if (name.text.find('.') == std::string::npos) {
      const Type* type = scope_.here().type;
      if (!scope_.is_reference(name.text)) reject_source(types_, name, type);
      return {{type, type->attribute(name.text)}};
    }
    Path path = present(name);
    if (path.field)
      misuse(name, "is a value, and so cannot be a source", "Compare it or select it.");
    return std::move(path.hops);
  }

  void follow(std::span<const Hop> hops) {
    for (const Hop& hop : hops) {
      scope_.follow(hop);
      plan_.stages.push_back({hop.attribute->name()});
    }
  }

  // A name outside a condition.
  Path present(const Word& name) const {
    Path path = scope_.resolve(name);
    if (path.stage != scope_.stage()) {
      misuse(name, "belongs to entities that the query has left by a reference",
             "Only a condition can look back at those.");
    }
    if (path.tag != nullptr) misuse(name, "belongs to a tag, and so can only be tested");
    return path;
  }

  Field scalar(const Word& name, std::string_view use) const {
    const Path path = present(name);
    if (!path.hops.empty()) {
      misuse(name, cat("crosses a reference, and so cannot be ", use),
             "To move to the entities at its far end, name the reference as a further source.");
    }
    if (!path.field || !path.field->is_scalar()) {
      misuse(name, cat("is no primitive attribute, and so cannot be ", use));
    }
    return *path.field;
  }

  Column aggregated(const Item& item) const {
    if (item.aggregate == Aggregate::Count) return {item.label, item.aggregate};
    const Field field = scalar(item.name, "aggregated");
    if (item.aggregate == Aggregate::Sum && !can_be_summed(field.type->kind)) {
      misuse(item.name, "is no number, and so cannot be summed");
    }
    return {item.label, item.aggregate, field};
  }

  void group_by(const Word& name) {
    plan_.group = scalar(name, "grouped by");
    require(Comparison::of(*plan_.group, Operator::NotNull, {}));
  }

  void select(std::span<const Item> items) {
    if (items.size() > kMaxColumns) {
      items[kMaxColumns].name.at.fail(Code::DslTooComplex,
                                      cat("a query may select at most ", kMaxColumns, " items"));
    }
    std::optional<std::vector<Hop>> hops;
    for (const Item& item : items) {
      const bool is_plain = item.aggregate == Aggregate::None;
      const Path path = is_plain ? present(item.name) : scope_.here();
      if (is_plain && !path.field && items.size() > 1) {
        misuse(item.name, "is an entity, and so must be selected alone");
      }
      if (hops.value_or(path.hops) != path.hops || (plan_.group && !path.hops.empty())) {
        item.name.at.fail(Code::DslMisuse,
                          "what is selected and grouped by must belong to the same entities",
                          "Use either their own attributes, or those behind one reference.");
      }
      hops = path.hops;
      check_label(item, items);
      if (!is_plain) plan_.columns.push_back(aggregated(item));
      if (path.field) plan_.columns.push_back({item.label, Aggregate::None, path.field});
    }
    follow(*hops);
  }

  static void check_label(const Item& item, std::span<const Item> items) {
    const Item& first = *std::ranges::find(items, item.label, &Item::label);
    if (first.aggregate == item.aggregate && first.name.text == item.name.text) return;
    item.name.at.fail(Code::DslMisuse, cat("the label ", in_quotes(item.label), " is given twice"));
  }

  bool is_summary() const {
    return plan_.group || std::ranges::any_of(plan_.columns, [](const Column& column) {
             return column.aggregate != Aggregate::None;
           });
  }

  void order_by(const Item& item) {
    const auto labelled = std::ranges::find(plan_.columns, item.name.text, &Column::label);
    if (item.aggregate != Aggregate::None) {
      if (!is_summary()) {
        item.name.at.fail(Code::DslMisuse, R"(ordering by an aggregate needs "groupby")");
      }
      plan_.order = aggregated(item);
    } else if (labelled != plan_.columns.end()) {
      plan_.order = *labelled;
    } else {
      plan_.order = Column{.field = scalar(item.name, "ordered by")};
    }
    if (plan_.order->aggregate != Aggregate::None) return;
    if (!plan_.order->field->is_scalar()) {
      misuse(item.name, "is no primitive attribute, and so cannot be ordered by");
    }
    require(Comparison::of(*plan_.order->field, Operator::NotNull, {}));
  }

  catalog::Session& session_;
  const types::Registry& types_;
  const Request& request_;
  Scope scope_;
  std::size_t sources_ = 0;
  Plan plan_;
};

}  // namespace

Plan plan_of(catalog::Session& session, const Request& request) {
  return Planner(session, request).plan();
}

}  // namespace metagraph::search::dsl
