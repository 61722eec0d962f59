#include "metagraph/pg/equalities.h"

#include <cfloat>
#include <cmath>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/graph/values.h"
#include "metagraph/pg/datums.h"

namespace metagraph::pg {
namespace {

// Types of one family are compared by value. The others have none.
Oid family_of(Oid type) {
  switch (type) {
    case INT2OID:
    case INT4OID:
    case INT8OID:
      return INT8OID;
    case FLOAT4OID:
    case FLOAT8OID:
      return FLOAT8OID;
    case TEXTOID:
    case NAMEOID:
      return TEXTOID;
    case BOOLOID:
    case NUMERICOID:
    case TIMESTAMPTZOID:
    case UUIDOID:
      return type;
    default:
      return InvalidOid;
  }
}

// The type with which the operator compares the column's bytes, if it does.
Oid compared_type(const Column& column, Oid op, Oid collation, bool column_is_left) {
  Oid own = InvalidOid;
  Oid other = InvalidOid;
  op_input_types(op, column_is_left ? &own : &other, column_is_left ? &other : &own);
  if (own != column.type || family_of(own) == InvalidOid || family_of(own) != family_of(other) ||
      (collation != InvalidOid && !get_collation_isdeterministic(collation))) {
    return InvalidOid;
  }
  const Oid operators = lookup_type_cache(own, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
  return get_op_opfamily_strategy(op, operators) == BTEqualStrategyNumber ? other : InvalidOid;
}

// By now "flag = true" has become "flag", and "flag = false" "NOT flag".
std::optional<Equality> match_flag(const RelOptInfo& rel, const ViewTable& table, Expr* clause) {
  const bool is_negated = is_notclause(clause);
  const int number = column_number(rel, is_negated ? get_notclausearg(clause) : clause);
  if (number == 0 || !table.column(number).key) return std::nullopt;
  return Equality{number, reinterpret_cast<Expr*>(makeBoolConst(!is_negated, false)), BOOLOID};
}

std::string_view text_of(Datum value, Oid type) {
  if (type == NAMEOID) return NameStr(*DatumGetName(value));
  return guarded([&] { return bytes_of(value); });
}

bool add_real(catalog::Restriction& restriction, Oid column_type, double value) {
  if (std::isnan(value)) return false;
  for (const double each : {value, value == 0 ? -value : value}) {
    std::string stored;
    if (column_type == FLOAT8OID) {
      graph::put_double(stored, each);
    } else {
      graph::put_float(stored, static_cast<float>(std::clamp<double>(each, -FLT_MAX, FLT_MAX)));
    }
    restriction.values.insert(std::move(stored));
  }
  return true;
}

// Returns false if it cannot list what equals `value`.
bool add_value(catalog::Restriction& restriction, const Column& column, Datum value, Oid type) {
  std::string stored;
  switch (family_of(type)) {
    case UUIDOID:
      stored = guid_of(value).bytes();
      break;
    case TEXTOID:
      if (column.attribute != nullptr) graph::put_tag(stored, graph::Tag::String);
      stored += text_of(value, type);
      break;
    case BOOLOID:
      graph::put_boolean(stored, DatumGetBool(value));
      break;
    case INT8OID:
      graph::put_integer(stored, type == INT2OID   ? DatumGetInt16(value)
                                 : type == INT4OID ? DatumGetInt32(value)
                                                   : DatumGetInt64(value));
      break;
    case FLOAT8OID:
      return add_real(restriction, column.type,
                      type == FLOAT4OID ? DatumGetFloat4(value) : DatumGetFloat8(value));
    case NUMERICOID:
      graph::put_tag(stored, graph::Tag::Decimal);
      stored += guarded([&] {
        return DatumGetCString(
            DirectFunctionCall1(numeric_out, DirectFunctionCall1(numeric_trim_scale, value)));
      });
      break;
    default:  // Every date beyond the server's range shows as an infinity.
      if (TIMESTAMP_NOT_FINITE(DatumGetTimestampTz(value))) return false;
      graph::put_integer(stored, DatumGetTimestampTz(value) / 1000 + kServerEpoch / 1000);
  }
  restriction.values.insert(std::move(stored));
  return true;
}

}  // namespace

int column_number(const RelOptInfo& rel, Expr* expression) {
  while (IsA(expression, RelabelType)) expression = castNode(RelabelType, expression)->arg;
  if (!IsA(expression, Var)) return 0;
  const Var& var = *castNode(Var, expression);
  const bool is_own = std::cmp_equal(var.varno, rel.relid) && var.varlevelsup == 0;
  return is_own ? std::max<int>(var.varattno, 0) : 0;
}

std::optional<Equality> match_equality(PlannerInfo* root, const RelOptInfo& rel,
                                       const ViewTable& table, RestrictInfo* clause) {
  if (clause->pseudoconstant) return std::nullopt;
  const auto match = [&](const auto& test, bool column_is_left) -> std::optional<Equality> {
    if (list_length(test.args) != 2) return std::nullopt;
    const int number =
        column_number(rel, static_cast<Expr*>(list_nth(test.args, column_is_left ? 0 : 1)));
    if (number == 0 || !table.column(number).key) return std::nullopt;
    auto* value = static_cast<Node*>(list_nth(test.args, column_is_left ? 1 : 0));
    const Oid type =
        compared_type(table.column(number), test.opno, test.inputcollid, column_is_left);
    if (type == InvalidOid || contain_volatile_functions(value) ||
        bms_is_member(static_cast<int>(rel.relid), pull_varnos(root, value))) {
      return std::nullopt;
    }
    return Equality{number, reinterpret_cast<Expr*>(value), type,
                    IsA(clause->clause, ScalarArrayOpExpr)};
  };
  if (IsA(clause->clause, OpExpr)) {
    const OpExpr& test = *castNode(OpExpr, clause->clause);
    const std::optional<Equality> found = match(test, true);
    return found ? found : match(test, false);
  }
  if (IsA(clause->clause, ScalarArrayOpExpr)) {
    const ScalarArrayOpExpr& test = *castNode(ScalarArrayOpExpr, clause->clause);
    return test.useOr ? match(test, true) : std::nullopt;
  }
  return match_flag(rel, table, clause->clause);
}

bool is_always_restricted(const Column& column) {
  const Oid family = family_of(column.type);
  return family != FLOAT8OID && family != NUMERICOID && family != TIMESTAMPTZOID;
}

std::optional<catalog::Restriction> restriction_for(const Column& column, const Equality& equality,
                                                    NullableDatum value) {
  catalog::Restriction restriction{column.key.value()};
  if (column.attribute != nullptr) restriction.attribute = column.attribute;
  Datum* values = &value.value;
  bool* nulls = &value.isnull;
  int count = 1;
  if (equality.is_array && !value.isnull) {
    guarded([&] {
      ArrayType* array = DatumGetArrayTypeP(value.value);
      int16 length = 0;
      bool by_value = false;
      char alignment = 0;
      get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
      deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, &values, &nulls,
                        &count);
    });
  }
  for (int i = 0; i < count; ++i) {
    checkpoint();
    if (!nulls[i] && !add_value(restriction, column, values[i], equality.value_type)) {
      return std::nullopt;
    }
  }
  return restriction;
}

}  // namespace metagraph::pg
