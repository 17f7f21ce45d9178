import { closestCenter, DndContext } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { map } from "leaflet";
import "leaflet/dist/leaflet.css";
import Sortable from "sortablejs";
import { box } from "../data";
import { controlled, GOODS, html, offer, picks } from "../uses";

const ITEM = "padding: 12px; margin: 4px; border: 1px solid; list-style: none";
const items = (goods) => goods.map((good) => `<li data-id="${good}" style="${ITEM}">${good}</li>`).join("");
const ORDERS = [
  ["Rope", "Tar,Oars,Flags,Rope,Lamps"],
  ["Tar", "Rope,Oars,Flags,Tar,Lamps"],
];

function Item({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { padding: 12, border: "1px solid", transition, translate: `0 ${transform?.y ?? 0}px` };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

offer({
  sortable: {
    ...picks("drag", "", ORDERS, { to: "Flags" }),
    show() {
      const list = Sortable.create(html(`<ul id="it">${items(GOODS)}</ul>`), { animation: 150 });
      return () => list.toArray().join();
    },
  },
  board: {
    ...picks(
      "drag",
      "",
      [
        ["Tar", "Tar"],
        ["Lamps", "Lamps"],
      ],
      { to: "Stowed" },
    ),
    show() {
      const column = (title, goods) =>
        `<section style="float: left; width: 300px"><h2>${title}</h2><ul style="min-height: 250px">${items(goods)}</ul></section>`;
      html(column("On the quay", GOODS) + column("Stowed", []));
      const [, stowed] = [...box.querySelectorAll("ul")].map((list) =>
        Sortable.create(list, { group: "goods", forceFallback: true }),
      );
      return () => stowed.toArray().join();
    },
  },
  "dnd-kit": {
    ...picks("drag", "", ORDERS, { to: "Flags" }),
    show: controlled(
      GOODS,
      (goods, set) => (
        <DndContext
          collisionDetection={closestCenter}
          onDragEnd={({ active, over }) =>
            set(arrayMove(goods, goods.indexOf(active.id), goods.indexOf(over.id)))
          }
        >
          <SortableContext items={goods}>
            {goods.map((good) => (
              <Item key={good} id={good} />
            ))}
          </SortableContext>
        </DndContext>
      ),
      String,
    ),
  },
  leaflet: {
    find: "draggable",
    step: { do: "drag", by: [-128, 0] },
    tries: [
      [null, 45],
      [null, 45],
    ],
    show() {
      const chart = map(box, { attributionControl: false }).setView([0, 0], 2);
      return () => Math.round(chart.getCenter().lng / 5) * 5;
    },
  },
});
