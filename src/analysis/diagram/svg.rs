//! A picture as an SVG image. layout-rs places each section, and the sections are set side by side.

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

use super::abridge::wrapped;
use super::{Picture, Section, StepKind};
use crate::base::diagnostic::Diagnostic;
use crate::base::escape::xml_text;
use crate::base::words::grouped;

/// The steps that one image may hold.
const STEPS: usize = 2_000;
/// The levels that a section's edges may cross in all. The time to lay them out grows with its
/// square.
const TANGLE: usize = 1_000;
const PAGE_WIDTH: f64 = 1500.;
const MARGIN: f64 = 16.;
/// Of the 13px monospace font.
const LETTER: Point = Point { x: 7.9, y: 16. };

/// Of the steps and edges that a roll took. A width marks them as well as a colour, and an arrow's
/// head grows with it.
const TAKEN_STEP: &str = r##" style="stroke: #a35200; stroke-width: 4""##;
const TAKEN_EDGE: &str = r##" style="stroke: #a35200; stroke-width: 2.2""##;

const STYLE: &str = concat!(
    r##"<style>
text { font: 13px "DejaVu Sans Mono", Menlo, Consolas, monospace; text-anchor: middle; fill: #222 }
.place { text-anchor: start; fill: #666 }
.halo { stroke: #fafafa; stroke-width: 5; stroke-linejoin: round }
.edge { fill: none; stroke: #666; stroke-width: 1.2 }
</style>
<marker id="head" markerWidth="8" markerHeight="6" refX="8" refY="3" orient="auto">"##,
    r##"<path d="M0 0L8 3L0 6z" fill="#666"/></marker>
<marker id="tail" markerWidth="8" markerHeight="6" refX="0" refY="3" orient="auto">"##,
    r##"<path d="M8 0L0 3L8 6z" fill="#666"/></marker>
<rect width="100%" height="100%" fill="#fff"/>
"##
);

impl Picture {
    /// An image with a panel for each section; a call links to its panel. It is refused past 2,000
    /// drawn steps, or if its branches are too tangled to lay out quickly.
    pub fn to_svg(&self) -> Result<String, Diagnostic> {
        let sections = self.drawable()?;
        let (mut panels, mut corner, mut page) =
            (String::new(), Point::splat(MARGIN), Point::zero());
        for (index, section) in sections.iter().enumerate() {
            let (panel, size) = panel(index, section);
            if corner.x > MARGIN && corner.x + size.x > PAGE_WIDTH {
                corner = Point::new(MARGIN, page.y);
            }
            panels += &format!(
                "<g id=\"s{index}\" transform=\"translate({:.0} {:.0})\">\n{panel}</g>\n",
                corner.x, corner.y
            );
            corner.x += size.x + MARGIN;
            page = Point::new(page.x.max(corner.x), page.y.max(corner.y + size.y + MARGIN));
        }
        Ok(image(&self.name, page, &panels))
    }

    /// The same panels, each as an image of its own.
    pub fn to_panels(&self) -> Result<Vec<Panel>, Diagnostic> {
        let panels = self.drawable()?.into_iter().enumerate().map(|(index, section)| {
            let (drawing, size) = panel(index, &section);
            Panel {
                svg: image(&section.name, size, &drawing),
                taken: section.nodes[0].taken,
                name: section.name,
            }
        });
        Ok(panels.collect())
    }

    fn drawable(&self) -> Result<Vec<Section>, Diagnostic> {
        let sections = self.abridged();
        let steps: usize = sections.iter().map(|section| section.nodes.len()).sum();
        if steps > STEPS {
            let message = format!(
                "`{}` has {} steps, and an image holds {}",
                self.name,
                grouped(steps),
                grouped(STEPS)
            );
            return Err(Diagnostic::error(message)
                .help("Draw one of the rules that it calls, or use another format."));
        }
        if sections.iter().map(|section| tangle(section).pow(2)).sum::<usize>() > TANGLE.pow(2) {
            let message =
                format!("`{}` has too many long branches to lay out as an image", self.name);
            return Err(
                Diagnostic::error(message).help("Split its longest rule, or use another format.")
            );
        }
        Ok(sections)
    }
}

/// The image of one [`Section`].
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Panel {
    /// The section's name.
    pub name: String,
    /// Whether the roll that is marked came here.
    pub taken: bool,
    /// A whole SVG document.
    pub svg: String,
}

fn image(name: &str, Point { x, y }: Point, panels: &str) -> String {
    let title = xml_text(&wrapped(name));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{x:.0}\" height=\"{y:.0}\" \
         viewBox=\"0 0 {x:.0} {y:.0}\">\n\
         <title>{title}</title>\n{STYLE}{panels}</svg>\n"
    )
}

/// How many levels a section's edges cross, with each step one level below the last that leads to
/// it.
fn tangle(section: &Section) -> usize {
    let mut levels = vec![0_usize; section.nodes.len()];
    for edge in section.edges.iter().filter(|edge| edge.from < edge.to) {
        levels[edge.to] = levels[edge.to].max(levels[edge.from] + 1);
    }
    section.edges.iter().map(|edge| levels[edge.from].abs_diff(levels[edge.to])).sum()
}

/// A section's drawing, and its size.
fn panel(index: usize, section: &Section) -> (String, Point) {
    // A fan of rows reads best as a list down the page.
    let is_fan = (0..section.nodes.len()).any(|at| section.edges_from(at).len() > 2);
    let (orientation, gap) = match is_fan {
        true => (Orientation::LeftToRight, Point::new(44., 12.)),
        false => (Orientation::TopToBottom, Point::new(30., 28.)),
    };
    let mut graph = VisualGraph::new(orientation);
    // Its check for cycles walks every path.
    graph.dag.set_validate(false);
    let add_box = |graph: &mut VisualGraph, size: Point| {
        let mut element =
            Element::create(ShapeKind::new_box(""), StyleAttr::simple(), orientation, size);
        element.pos = Position::new(Point::zero(), size, Point::zero(), gap);
        graph.add_node(element)
    };
    let sizes = section.nodes.iter().map(|step| size_of(&step.label).add(Point::new(24., 14.)));
    let boxes: Vec<_> = sizes.map(|size| add_box(&mut graph, size)).collect();
    let label_width =
        section.edges.iter().map(|edge| size_of(&edge.label).x + 12.).fold(0., f64::max);
    let mut spokes = Vec::new();
    // So does its search for edges that lead back, unless each edge comes before those that follow
    // on from it.
    let mut edges: Vec<_> = section.edges.iter().collect();
    edges.sort_by_key(|edge| edge.from.min(edge.to));
    for edge in &edges {
        let properties = || edge.taken.then(|| TAKEN_EDGE.to_owned());
        // In a fan each label gets a box of its own, or its neighbours' lines would run through it.
        if is_fan && edge.from < edge.to && !edge.label.is_empty() {
            let label = add_box(&mut graph, Point::new(label_width, size_of(&edge.label).y + 14.));
            graph.add_edge(Arrow::invisible(), boxes[edge.from], label);
            graph.add_edge(
                Arrow { properties: properties(), ..Arrow::default() },
                label,
                boxes[edge.to],
            );
            spokes.push((boxes[edge.from], label, edge));
            continue;
        }
        // It takes a letter to be as wide as the font is high.
        let look = StyleAttr { font_size: 9, ..StyleAttr::simple() };
        let arrow =
            Arrow { text: edge.label.clone(), look, properties: properties(), ..Arrow::default() };
        match edge.to < edge.from {
            true => graph.add_edge(arrow.reverse(), boxes[edge.to], boxes[edge.from]),
            false => graph.add_edge(arrow, boxes[edge.from], boxes[edge.to]),
        }
    }
    let mut canvas = Canvas::new();
    // Untangling would take a table's rows out of their order.
    graph.do_it(false, is_fan, false, &mut canvas);
    for (from, to, edge) in spokes {
        canvas.draw_spoke(graph.pos(from), graph.pos(to), if edge.taken { TAKEN_EDGE } else { "" });
        canvas.draw_text(graph.pos(to).center(), &edge.label, &StyleAttr::simple());
    }

    let mut steps = String::new();
    for (at, (step, &handle)) in section.nodes.iter().zip(&boxes).enumerate() {
        let (centre, size) = (graph.pos(handle).center(), graph.pos(handle).size(false));
        let (Point { x, y }, colour) = (canvas.cover(centre, size), step.kind.colour());
        let radius = if step.kind.is_end() || step.kind == StepKind::Start { 14 } else { 2 };
        let mark = if step.taken { TAKEN_STEP } else { "" };
        let shape = format!(
            "<rect x=\"{x:.0}\" y=\"{y:.0}\" width=\"{:.0}\" height=\"{:.0}\" rx=\"{radius}\" \
             fill=\"{colour}\" stroke=\"#555\"{mark}/>{}",
            size.x,
            size.y,
            text(centre, &step.label, "")
        );
        let linked = step
            .calls
            .first()
            .map_or(shape.clone(), |to| format!("<a href=\"#s{to}\">{shape}</a>"));
        let place = xml_text(&wrapped(&step.place.to_string()));
        steps += &format!("<g id=\"s{index}n{at}\"><title>{place}</title>{linked}</g>\n");
    }
    let place = wrapped(&section.nodes[0].place.to_string()).replace('\n', "");
    let inset = Point::new(MARGIN, MARGIN + LETTER.y * 1.5);
    let mut size = canvas.high.sub(canvas.low).add(inset).add(Point::splat(MARGIN));
    size.x = size.x.max(size_of(&place).x + 2. * MARGIN);
    let (Point { x, y }, shift, place) = (size, inset.sub(canvas.low), xml_text(&place));
    let drawing = format!(
        "<rect width=\"{x:.0}\" height=\"{y:.0}\" rx=\"6\" fill=\"#fafafa\" stroke=\"#ccc\"/>\n\
         <text class=\"place\" x=\"{MARGIN}\" y=\"22\">{place}</text>\n\
         <g transform=\"translate({:.0} {:.0})\">\n{}{steps}{}</g>\n",
        shift.x, shift.y, canvas.edges, canvas.labels
    );
    (drawing, size)
}

fn size_of(label: &str) -> Point {
    let width = label.lines().map(textwrap::core::display_width).max().unwrap_or(0);
    Point::new(width as f64 * LETTER.x, label.lines().count().max(1) as f64 * LETTER.y)
}

fn text(centre: Point, label: &str, attributes: &str) -> String {
    let top = centre.y - size_of(label).y / 2. - 4.;
    let lines = label.lines().zip(1..).map(|(line, number)| {
        let (x, y) = (centre.x, top + f64::from(number) * LETTER.y);
        format!("<text{attributes} x=\"{x:.0}\" y=\"{y:.0}\">{}</text>", xml_text(line))
    });
    lines.collect()
}

/// Takes the edges and their labels from layout-rs, whose own writer cannot put several graphs in
/// one image.
struct Canvas {
    edges: String,
    labels: String,
    low: Point,
    high: Point,
}

impl Canvas {
    fn new() -> Self {
        Self {
            edges: String::new(),
            labels: String::new(),
            low: Point::splat(f64::MAX),
            high: Point::splat(f64::MIN),
        }
    }

    /// A curve from the right of one box to the left of another.
    fn draw_spoke(&mut self, from: Position, to: Position, mark: &str) {
        let (x0, y0, x1, y1) = (from.right(false), from.center().y, to.left(false), to.center().y);
        let bend = x0.midpoint(x1);
        let curve =
            format!("M{x0:.0} {y0:.0} C{bend:.0} {y0:.0} {bend:.0} {y1:.0} {x1:.0} {y1:.0}");
        self.edges += &format!("<path class=\"edge\" d=\"{curve}\"{mark}/>\n");
    }

    /// Grows to hold a box, and gives its top left corner.
    fn cover(&mut self, centre: Point, size: Point) -> Point {
        let (low, high) = (centre.sub(size.scale(0.5)), centre.add(size.scale(0.5)));
        self.low = Point::new(self.low.x.min(low.x), self.low.y.min(low.y));
        self.high = Point::new(self.high.x.max(high.x), self.high.y.max(high.y));
        low
    }
}

impl RenderBackend for Canvas {
    fn draw_text(&mut self, centre: Point, label: &str, _: &StyleAttr) {
        if !label.is_empty() {
            self.cover(centre, size_of(label));
            self.labels +=
                &(text(centre, label, " class=\"halo\"") + &text(centre, label, "") + "\n");
        }
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        mark: Option<String>,
        _: &str,
    ) {
        let mut curve = String::new();
        for (index, (first, second)) in path.iter().enumerate() {
            self.cover(*second, Point::zero());
            let (before, between) = [("M", " C"), (" ", " "), (" S", " ")][index.min(2)];
            curve += &format!(
                "{before}{:.0} {:.0}{between}{:.0} {:.0}",
                first.x, first.y, second.x, second.y
            );
        }
        let marker =
            if heads.0 { "marker-start=\"url(#tail)\"" } else { "marker-end=\"url(#head)\"" };
        self.edges +=
            &format!("<path class=\"edge\" d=\"{curve}\" {marker}{}/>\n", mark.unwrap_or_default());
    }

    // The steps are drawn from their positions afterwards.
    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
