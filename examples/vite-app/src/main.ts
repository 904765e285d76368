import { agents, team } from "virtual:skillkiln";
// This import puts the engineer's prompt in the public bundle. The other prompts stay out.
import { prompt } from "virtual:skillkiln/agents/engineer";

function show(selector: string, ...content: (string | Node)[]): void {
  document.querySelector(selector)?.replaceChildren(...content);
}

function item(textContent: string): Node {
  return Object.assign(document.createElement("li"), { textContent });
}

show("h1", team.name);
show("ul", ...agents.map(({ name, description }) => item(`${name}: ${description}`)));
show("pre", prompt);

if (import.meta.hot) {
  import.meta.hot.accept("virtual:skillkiln/agents/engineer", (engineer) => show("pre", engineer?.prompt));
}
