// A made-up site to learn on. Design 1 changes its wording and markup, and design 2 puts a dialog in the way.

const design = document.documentElement.dataset.design;
const main = document.querySelector("main") as HTMLElement;
const find = <Kind extends HTMLElement>(selector: string) => main.querySelector(selector) as Kind;

main.innerHTML =
  design === "1"
    ? `<h1>Get connected</h1><form><div><label>Your postcode <input name="user_postcode" autocomplete="postal-code" required></label></div>
       <div><button name="look" value="speed">See what is available</button></div></form><div id="more"></div>`
    : `<h1>Check your speed</h1><form><label>Postcode <input name="postcode" autocomplete="postal-code" required></label>
       <button id="check" name="look" value="speed">Check availability</button></form><div id="more"></div>`;

find("form").onsubmit = (event) => {
  event.preventDefault();
  find("#more").textContent = "Loading...";
  setTimeout(offerAddresses, 600);
};

function offerAddresses(): void {
  find("#more").innerHTML =
    `<label>Address <select name="address"></select></label><output id="speed"></output>`;
  const list = find<HTMLSelectElement>("select");
  list.append(
    ...["Choose one", "1 Quay Street", "2 Mill Lane", "3 Lighthouse Road"].map((text) => new Option(text)),
  );
  list.onchange = () => {
    const postcode = find<HTMLInputElement>("input").value;
    find("output").textContent = `${list.selectedIndex * 300} Mbps at ${list.value}, ${postcode}`;
  };
}

if (design === "2") {
  const offer = document.body.appendChild(document.createElement("dialog"));
  offer.ariaLabel = "Newsletter";
  offer.innerHTML = `<p>Would you like our newsletter?</p><form method="dialog"><button>No thanks</button></form>`;
  offer.showModal();
}

for (const button of document.querySelectorAll<HTMLButtonElement>("footer button")) {
  button.onclick = () => fetch(`/design/${button.value}`, { method: "POST" }).then(() => location.reload());
}

export {};
