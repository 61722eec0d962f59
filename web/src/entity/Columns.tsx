import { Columns3, KeyRound, Waypoints } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "react-router";
import { inOrder, useColumns } from "../api/columns";
import { descriptionOf, type Entity, type Header, nameOf, rowOf, textOf } from "../api/model";
import { paths, useParameters } from "../ui/address";
import { Marks } from "../ui/entities";
import { FindField } from "../ui/FindField";
import { count } from "../ui/format";
import { Await, Empty } from "../ui/states";
import { VirtualRows } from "../ui/VirtualRows";

function searchableText(column: Header): string {
  const terms = column.meanings?.map((term) => term.displayText);
  const texts = [column.displayText, descriptionOf(column), column.classificationNames, terms];
  return texts.flat().join("\n").toLowerCase();
}

function Cells({ table, column }: { table: string; column: Header }): ReactNode {
  const { type, data_type, dataType, isPrimaryKey } = column.attributes;
  const name = nameOf(rowOf(column));
  const dataTypeName = textOf(data_type ?? type ?? dataType);
  return (
    <>
      <td title={name}>
        <Link className="name" to={paths.entity(column.guid)}>
          {name}
        </Link>{" "}
        {isPrimaryKey === true && <KeyRound className="muted" aria-label="Primary key" />}
      </td>
      <td title={dataTypeName}>
        <code className="muted">{dataTypeName}</code>
      </td>
      <td title={descriptionOf(column)}>{descriptionOf(column)}</td>
      <td className="marks">
        <Marks header={column} />
      </td>
      <td>
        <Link
          className="icon"
          title={`Follow ${name}`}
          aria-label={`Follow ${name}`}
          to={paths.entity(table, "lineage", { column: column.guid })}
        >
          <Waypoints />
        </Link>
      </td>
    </>
  );
}

export function Columns({ entity, attribute }: { entity: Entity; attribute: string }): ReactNode {
  const [address] = useParameters();
  const wanted = address.get("find") ?? "";
  const read = useColumns(entity, attribute);
  const all = useMemo(() => inOrder(read.data), [read.data]);
  const shown = all.filter(
    (each) => !wanted || searchableText(each).includes(wanted.toLowerCase()),
  );
  return (
    <Await read={read}>
      {() =>
        all.length === 0 ? (
          <Empty icon={Columns3} title="No columns are known" />
        ) : (
          <>
            <div className="row">
              <h2 className="grow">
                {wanted && `${shown.length.toLocaleString()} of `}
                {count(all.length, "column")}
              </h2>
              <FindField label="Find a column" />
            </div>
            <VirtualRows
              label="Columns"
              className="columns"
              headings={["Name", "Type", "Description", "Tags and terms", "Lineage"]}
              rows={shown}
              cells={(column) => <Cells table={entity.guid} column={column} />}
            />
          </>
        )
      }
    </Await>
  );
}
