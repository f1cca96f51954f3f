// Draws the tree that the server makes of a note's Markdown.

import { h } from "../dom.js";

export const personLink = (file) => `#people/${encodeURIComponent(file)}`;

export function drawTree(tree) {
  return tree.map((node) => {
    if (typeof node === "string") return node;
    const isWeb = /^https?:/i.test(node.href);
    const href = node.person ? personLink(node.person) : node.href;
    const state = node.done === undefined ? "" : node.done ? ".task.ticked" : ".task";
    const attributes = { href, target: isWeb && "_blank", rel: isWeb && "noreferrer" };
    const element = h(node.tag + state, attributes, drawTree(node.children));
    return node.tag === "table" ? h("div.wide", { tabindex: 0 }, element) : element;
  });
}
