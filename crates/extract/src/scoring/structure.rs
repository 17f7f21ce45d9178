//! Features of where a block stands: in the page, among its ancestors and in its template.

use super::Survey;
use super::table::{Sums, Table, count, offset, share};
use crate::blocks::{Block, Form};

pub(super) fn add(survey: &Survey, table: &mut Table) {
    position(survey, table);
    ancestors(survey, table);

    let blocks = || survey.cut.blocks.iter();
    let members = survey.by_template(blocks().map(|_| 1.0));
    let words = survey.by_template(blocks().map(Block::words));
    let prose = survey.by_template(blocks().map(Block::prose));
    let unlinked = survey.by_template(blocks().map(Block::unlinked_words));
    let most = prose.iter().copied().fold(0.0, f32::max);
    table.add(members.iter().map(|&members| count(members)));
    table.add(words.iter().map(|&words| share(words, survey.words.total())));
    table.add(words.iter().zip(&members).map(|(words, members)| count(words / members)));
    table.add(unlinked.iter().zip(&words).map(|(&unlinked, &words)| share(unlinked, words)));
    table.add(prose.iter().map(|&prose| share(prose, most)));
    table.neighbours(&[1]);

    table.constant(count(survey.prose.total()));
    table.constant(count(survey.cut.blocks.len() as f32));
    table.constant(share(survey.prose.total(), survey.words.total()));
    table.constant(share(most, survey.prose.total()));
}

fn position(survey: &Survey, table: &mut Table) {
    let Survey { cut, words, unlinked, prose, .. } = survey;
    let rows = || 0..cut.blocks.len();
    table.add(rows().map(|at| share(at as f32, cut.blocks.len() as f32)));
    table.add(rows().map(|at| share(prose.over(&(0..at)), prose.total())));
    table.add(rows().map(|at| count(prose.over(&(at + 1..usize::MAX)))));
    for reach in [3, 12] {
        table.add(rows().map(|at| count(prose.around(at, reach))));
        table.add(rows().map(|at| share(unlinked.around(at, reach), words.around(at, reach))));
    }

    let title = survey.title.unwrap_or(0);
    table.constant(u8::from(survey.title.is_some()));
    table.add(rows().map(|at| offset(at as f32 - title as f32)));
    table.add(rows().map(|at| offset(prose.over(&(title..at)))));
    table.add(survey.shared_with(title).map(|range| share(words.over(range), words.total())));
    table.add(survey.shared_with(title).map(|range| share(prose.over(range), prose.total())));

    let mut heading = (0, 0);
    let sections: Vec<_> = cut
        .blocks
        .iter()
        .enumerate()
        .map(|(at, block)| {
            if let Form::Heading(level) = block.form {
                heading = (at, level);
            }
            heading
        })
        .collect();
    table.add(sections.iter().map(|&(_, level)| level));
    table.add(sections.iter().enumerate().map(|(at, &(start, _))| count((at - start) as f32)));
}

fn ancestors(survey: &Survey, table: &mut Table) {
    let Survey { cut, words, unlinked, prose, .. } = survey;
    let (elements, blocks) = (&cut.elements, || cut.blocks.iter());
    let images = Sums::of(blocks().map(|block| block.images.min(2) as f32));
    let fields = Sums::of(blocks().map(|block| (block.fields + block.control_words.min(1)) as f32));
    let prices = Sums::of(blocks().map(|block| block.counts.currencies.min(1) as f32));

    let mut own_prose = vec![0.0; elements.len()];
    let record = || survey.records.iter().map(|record| (record.copies, &record.blocks));
    table.add(record().map(|(copies, _)| count(copies)));
    table.add(record().map(|(_, range)| count(words.over(range))));
    table.add(record().map(|(_, range)| share(unlinked.over(range), words.over(range))));
    table.add(record().map(|(_, range)| count(images.over(range))));
    table.add(record().map(|(_, range)| count(prices.over(range))));
    table.add(
        record().enumerate().map(|(at, (_, range))| count(at.saturating_sub(range.start) as f32)),
    );

    for (level, groups) in survey.groups().take(4).enumerate() {
        let ranges = || groups.iter().map(|&group| &elements[group].blocks);
        table.add(ranges().map(|range| count(words.over(range))));
        table.add(ranges().map(|range| count(words.over(range) / range.len() as f32)));
        table.add(ranges().map(|range| share(unlinked.over(range), words.over(range))));
        table.add(ranges().map(|range| share(prose.over(range), prose.total())));
        if level < 2 {
            table.add(ranges().map(|range| share(images.over(range), range.len() as f32)));
            table.add(ranges().map(|range| count(fields.over(range))));
            table.add(
                ranges()
                    .enumerate()
                    .map(|(at, range)| count(at.saturating_sub(range.start) as f32)),
            );
            table.add(
                ranges()
                    .enumerate()
                    .map(|(at, range)| count(range.end.saturating_sub(at + 1) as f32)),
            );
            let credit = if level == 0 { 1.0 } else { 0.4 };
            groups
                .iter()
                .zip(blocks())
                .for_each(|(&group, block)| own_prose[group] += block.prose() * credit);
        }
    }

    // The element with the most prose directly in it is usually the article.
    let best = own_prose
        .iter()
        .enumerate()
        .max_by(|one, other| one.1.total_cmp(other.1))
        .map_or(0, |(at, _)| at);
    let body = &elements[best];
    table.add((0..cut.blocks.len()).map(|at| {
        offset(
            at as f32
                - at.clamp(body.blocks.start, body.blocks.end.max(body.blocks.start + 1) - 1)
                    as f32,
        )
    }));
    table.add(
        survey
            .shared_with(body.blocks.start)
            .map(|range| share(words.over(&body.blocks), words.over(range))),
    );
    table.add(
        blocks().map(|block| offset(elements[block.element].depth as f32 - body.depth as f32)),
    );
    table.constant(share(prose.over(&body.blocks), prose.total()));

    // How many elements open with a block, and close with it: a change of section.
    let (mut opened, mut closed) = (vec![0.0; cut.blocks.len()], vec![0.0; cut.blocks.len()]);
    for element in elements.iter().filter(|element| !element.blocks.is_empty()) {
        opened[element.blocks.start] += 1.0;
        closed[element.blocks.end - 1] += 1.0;
    }
    table.add(opened.into_iter().map(count));
    table.add(closed.into_iter().map(count));
}
