//! Line charts, as SVG.

use anyhow::Result;
use plotters::prelude::*;

/// Distinct under the common kinds of colour blindness.
const COLOURS: [RGBColor; 4] =
    [RGBColor(213, 94, 0), RGBColor(0, 114, 178), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const FONT: &str = "sans-serif";

/// Both axes start at 0.
pub struct Chart<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_label: &'a str,
    pub lines: Vec<(String, Vec<(f64, f64)>)>,
}

/// The charts in rows of two.
pub fn svg(charts: &[Chart<'_>]) -> Result<String> {
    let (rows, columns) = (charts.len().div_ceil(2), charts.len().min(2));
    let (mut svg, size) = (String::new(), (760 * columns as u32, 460 * rows as u32));
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    for (chart, area) in charts.iter().zip(page.split_evenly((rows, columns))) {
        chart.draw(&area)?;
    }
    page.present()?;
    drop(page);
    Ok(svg)
}

impl Chart<'_> {
    fn draw(&self, area: &DrawingArea<SVGBackend<'_>, plotters::coord::Shift>) -> Result<()> {
        let points = self.lines.iter().flat_map(|(_, points)| points);
        let (right, top) =
            points.fold((1.0f64, 1.0f64), |(right, top), &(x, y)| (right.max(x), top.max(y)));
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(self.title, (FONT, 22))
            .margin(16)
            .x_label_area_size(46)
            .y_label_area_size(64)
            // The space above the lines is for the legend.
            .build_cartesian_2d(0.0..right * 1.05, 0.0..top * 1.3)?;
        let tick = |value: &f64| format!("{}", (value * 100.0).round() / 100.0);
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style((FONT, 16))
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .draw()?;
        for ((name, points), colour) in self.lines.iter().zip(COLOURS.iter().cycle()) {
            let stroke = colour.stroke_width(2);
            chart
                .draw_series(LineSeries::new(points.iter().copied(), stroke))?
                .label(name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], stroke));
            chart
                .draw_series(points.iter().map(|&point| Circle::new(point, 4, colour.filled())))?;
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperRight)
            .background_style(WHITE)
            .label_font((FONT, 16))
            .draw()?;
        Ok(())
    }
}
